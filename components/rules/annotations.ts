import { groupBy } from "@/lib/base";
import {
  describeConstraint,
  isAboutPosition,
  type Source,
  type Standing,
} from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import type { Inspection } from "@/lib/policy/rulebook";
import type { RemarkProps } from "./remark";

export interface Reading {
  /** These two are set where the passage has other sentences too. */
  text?: string;
  standing?: Standing;
  readAs: string[];
  leftOut: string[];
}

/** What the Rules page says beside and below one line of a file. */
export interface Annotation {
  standing?: Standing;
  /** Whether the line belongs to something that is enforced. */
  isTinted?: boolean;
  /** The tag of the section that starts here. */
  tag?: string;
  /** What the guard makes of each rule in the passage that ends here. */
  readings: Reading[];
  remarks: RemarkProps[];
}

export function annotate(
  file: string,
  lastLine: number,
  { rules, worded, findings, flagged }: Inspection,
): Map<number, Annotation> {
  const annotations = new Map<number, Annotation>();
  const at = (line: number): Annotation => {
    const annotation = annotations.get(line) ?? { readings: [], remarks: [] };
    annotations.set(line, annotation);
    return annotation;
  };
  const isShown = (it: Source): boolean => it.file === file && it.line <= lastLine;
  const passages = rules.passages.filter(isShown);

  for (const { startLine, tag } of rules.sections.filter((it) => it.file === file))
    at(startLine).tag ??= tag;
  for (const { constraints } of passages.filter(({ language }) => language === "belay")) {
    for (const { line } of constraints)
      Object.assign(at(line), { standing: "enforced", isTinted: true });
  }
  for (const [passage, own] of groupBy(
    worded.filter((it) => isShown(it.passage)),
    (it) => it.passage,
  )) {
    const standings = new Set(own.map(({ standing }) => standing));
    // One badge beside a paragraph would claim all of it.
    const isWhole =
      passage.sentences.length === 1 || (standings.size === 1 && standings.has("advice"));
    if (isWhole) at(passage.line).standing = own[0]?.standing;
    for (const { sentence, text, standing } of own) {
      const { line, endLine, constraints, leftOut } = sentence;
      for (let row = line; isWhole && constraints.length > 0 && row <= endLine; row += 1)
        at(row).isTinted = true;
      if (isWhole && standing === "advice") continue;
      at(passage.endLine).readings.push({
        ...(!isWhole && { text, standing }),
        readAs: constraints.map((it) => maskText(describeConstraint(it))),
        leftOut: leftOut.map((it) => maskText(it)),
      });
    }
  }

  const ends = new Map(
    passages.map(({ line, endLine, form }) => [line, form === "code" ? line : endLine]),
  );
  const beside = findings.filter((it) => it.file === file && !isAboutPosition(it));
  for (const { line, severity, message, fix, more } of beside) {
    at(ends.get(line) ?? line).remarks.push({ severity, message, fix, more });
  }
  for (const { passage, used, denied } of flagged.filter((it) => it.passage.file === file)) {
    const message = `This example led to a denied command in ${denied} of the ${used} runs that followed it.`;
    const fix = "Correct it, or have such examples left out of prompts in Settings.";
    at(passage.endLine).remarks.push({ severity: "warning", message, fix });
  }
  return annotations;
}
