import type { Inspection } from "@/lib/rulebook/editing/inspect";
import { describeConstraint } from "@/lib/rules/describe";
import { standingsOf } from "@/lib/rules/standing";
import { maskText } from "@/lib/secrets/mask";
import type { RemarkProps } from "./remark";

/** What the Rules page says beside and below one line of a file. */
export interface Annotation {
  standing?: "enforced" | "advice";
  /** Whether the line belongs to something that is enforced. */
  isTinted?: boolean;
  /** The tag of the section that starts here. */
  tag?: string;
  /** What the guard makes of the sentence that ends here. */
  readAs: string[];
  remarks: RemarkProps[];
}

export function annotate(
  file: string,
  { rules, findings, flagged }: Inspection,
): Map<number, Annotation> {
  const annotations = new Map<number, Annotation>();
  const at = (line: number): Annotation => {
    const annotation = annotations.get(line) ?? { readAs: [], remarks: [] };
    annotations.set(line, annotation);
    return annotation;
  };
  const passages = rules.passages.filter((it) => it.file === file);

  for (const { startLine, tag } of rules.sections.filter((it) => it.file === file))
    at(startLine).tag ??= tag;
  for (const { constraints } of passages.filter(({ language }) => language === "belay")) {
    for (const { line } of constraints)
      Object.assign(at(line), { standing: "enforced", isTinted: true });
  }
  for (const { passage, constraints } of standingsOf(passages)) {
    const { line, endLine } = passage;
    at(line).standing = constraints.length > 0 ? "enforced" : "advice";
    for (let row = line; constraints.length > 0 && row <= endLine; row += 1)
      at(row).isTinted = true;
    const own = constraints.filter((it) => it.line <= endLine);
    at(endLine).readAs = own.map((it) => maskText(describeConstraint(it)));
  }

  const ends = new Map(
    passages.map(({ line, endLine, form }) => [line, form === "code" ? line : endLine]),
  );
  for (const { line, severity, message, fix, more } of findings.filter((it) => it.file === file)) {
    at(ends.get(line) ?? line).remarks.push({ severity, message, fix, more });
  }
  for (const { passage, used, denied } of flagged.filter((it) => it.passage.file === file)) {
    const message = `This example led to a denied command in ${denied} of the ${used} runs that followed it.`;
    const fix = "Correct it, or have such examples left out of prompts in Settings.";
    at(passage.endLine).remarks.push({ severity: "warning", message, fix });
  }
  return annotations;
}
