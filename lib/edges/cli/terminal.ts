// What a server sent, made fit for a terminal.
import type { CheckShape } from "@/lib/edges/api";
import { reasonsToShow, reveal } from "@/lib/engine/guard";

/** No command, file name or output may move the cursor or hide text. */
export function show(text: string, indent: string = ""): void {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  console.log(lines.map((line) => indent + reveal(line)).join("\n"));
}

export function describeCheck({ verdict, risk, summary, reasons, suggestion }: CheckShape): string {
  return [
    `${verdict}, risk ${risk}: ${summary}`,
    ...reasonsToShow(reasons).map(({ message, file, line }) =>
      file ? `${message} (${file}:${line})` : message,
    ),
    ...(suggestion ? [`Try instead: ${suggestion}`] : []),
  ].join("\n");
}
