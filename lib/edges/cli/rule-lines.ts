import { relativeTo } from "@/lib/engine/guard";
import { maskText } from "@/lib/engine/secrets";

const LINE_CHARACTERS = 110;

/** One line of a list of rules: where the rule stands, and the start of what it says. */
export function ruleLine({ file, line }: { file: string; line: number }, text: string): string {
  const said = [...maskText(text)];
  const shown = said.length > LINE_CHARACTERS ? [...said.slice(0, LINE_CHARACTERS - 1), "…"] : said;
  return `  ${nearby(file)}:${line}  ${shown.join("")}`;
}

export function nearby(path: string): string {
  return relativeTo(process.cwd())(path);
}
