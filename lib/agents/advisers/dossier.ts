import type { Dossier } from "./types";

export function describeDossier(dossier: Dossier): string {
  const { command, effect, files, time, resources, services } = dossier;
  return [
    `Command:\n${quote(command)}`,
    `Effect:\n${quote([effect, ...files].join("\n"))}`,
    `Time: ${time}`,
    `Resources: ${resources}`,
    `Services: ${services.join(" ") || "None is involved."}`,
  ].join("\n");
}

/** Commands and file names can hold anything, so no line of theirs may pass for one of Belay's. */
export function quote(text: string): string {
  return text
    .split(/\r\n|[\n\r\v\f\x85\u2028\u2029]/)
    .map((line) => `| ${line}`)
    .join("\n");
}
