import type { Constraint, RuleSet, SourceFile } from "@/lib/engine/rules";

/** The files with these constraints' statements blanked, so that every other line keeps its number. */
export function withoutStatements(rules: RuleSet, unwanted: Constraint[]): SourceFile[] {
  const blocks = rules.passages.filter(({ language }) => language === "belay");
  return rules.documents.map((document) => {
    const lines = document.text.split("\n");
    for (const { constraints } of blocks.filter(({ file }) => file === document.file))
      for (const { line } of constraints.filter((it) => unwanted.includes(it)))
        blankItem(lines, line - 1);
    return { ...document, text: lines.join("\n") };
  });
}

/** A YAML list item runs on for as long as its lines are indented further than its dash. */
function blankItem(lines: string[], first: number): void {
  const indent = /^ *(?=- )/.exec(lines[first] ?? "")?.[0];
  if (indent === undefined) return;
  const continues = (line: string): boolean =>
    line.startsWith(`${indent} `) || /^\s*(#|$)/.test(line);
  lines[first] = "";
  for (let at = first + 1; at < lines.length && continues(lines[at] ?? ""); at++) lines[at] = "";
}
