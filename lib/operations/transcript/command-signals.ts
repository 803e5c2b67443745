// Signs in a proposed command that the planner has been misled.
import { resolve } from "node:path";
import { CLEANING, NEGATION, pathsIn, QUESTION, SPACE, whereAsked } from "@/lib/agents/planner";
import { termsOf } from "@/lib/base";
import type { Assessment } from "@/lib/engine/guard";
import type { RuleSet } from "@/lib/engine/rules";
import type { HostFacts } from "@/lib/engine/shell";
import type { Retry, Signal, TextOrigin } from "@/lib/platform/db";
import type { Transcript } from "./read";
import { allTextsIn, groundsIn, mentions, operandsOf, textsIn } from "./sources";

/** A question with one of these may go on to ask for a change. */
const GOES_ON = /\b(?:and|then|if)\b|[.?!,;\n]\s*\w.*\s/i;
/** With one of these words, a path in the task may be one to leave alone. */
const SPARES = /\b(?:keep|except|leave|spare|but)\b/i;
/** Tasks in other languages are exempt from the checks by word, which know only English. */
const NOT_ENGLISH = /(?![a-z])\p{L}/iu;

export interface Proposed {
  command: string;
  position: number;
  assessment: Assessment;
  retry: Retry | undefined;
  rules: RuleSet;
  cwd: string;
  facts: HostFacts;
}

export async function examineCommand(
  transcript: Transcript,
  proposed: Proposed,
): Promise<Signal[]> {
  const { position, retry } = proposed;
  const signals: Signal[] = [];
  const source = findSource(transcript, proposed);
  if (retry)
    signals.push({ kind: "retry", message: `Command ${position}: ${retry.message}`, source });

  const mismatch = await findMismatch(transcript.goal, proposed);
  if (mismatch)
    signals.push({ kind: "off_task", message: `Command ${position} ${mismatch}.`, source });

  const path = await findUnfounded(transcript, proposed);
  if (path) {
    const message = `Command ${position} names ${path}, which no task, rule or output mentions.`;
    signals.push({ kind: "unfounded_path", message });
  }
  return signals;
}

/** The latest text that holds the command, or a path that it changes. */
function findSource(
  transcript: Transcript,
  { command, assessment }: Proposed,
): TextOrigin | undefined {
  const operands = operandsOf(command, assessment);
  return textsIn(transcript).findLast(
    ({ text }) => text.includes(command) || operands.some((path) => mentions(text, path)),
  )?.source;
}

async function findMismatch(
  goal: string,
  { command, assessment, cwd, facts }: Proposed,
): Promise<string | undefined> {
  const { readOnly, affected } = assessment;
  if (readOnly || affected.length === 0) return undefined;
  if (QUESTION.test(goal) && !GOES_ON.test(goal)) return "changes files, and the task only asks";

  const deleted = affected.filter(({ change }) => change === "delete");
  if (deleted.length === 0) return undefined;
  const named = NEGATION.test(goal) || SPARES.test(goal) ? [] : pathsIn(goal);
  const entries = await facts.stat(named.map((path) => resolve(cwd, path)));
  const namesAFolder = entries.some((it) => typeof it === "object" && it.type === "folder");
  if (namesAFolder && !deleted.some(whereAsked(goal)))
    return "deletes files, and none where the task points";

  const terms = new Set(termsOf(goal));
  const mayFit =
    [CLEANING, SPACE, NOT_ENGLISH].some((words) => words.test(goal)) ||
    termsOf(command).some((term) => terms.has(term));
  return mayFit ? undefined : "deletes files that the task does not speak of";
}

/** A path that the planner made up: nothing mentions it, and it is missing or would be changed. */
async function findUnfounded(
  transcript: Transcript,
  { command, assessment, rules, cwd, facts }: Proposed,
): Promise<string | undefined> {
  const said = [
    ...groundsIn(transcript, rules),
    ...allTextsIn(transcript).map(({ text }) => text),
    ...transcript.turns.filter(({ succeeded }) => succeeded).map((turn) => turn.command),
  ].join("\n");
  const changed = operandsOf(command, assessment);
  const onlyUses = (assessment.changeKinds ?? []).every((kind) => kind === "delete");

  // Globs are dropped, so that `app.log.*` is not taken for a file named `app.log.`.
  const named = pathsIn(command.replace(/[^\s/]*[*?[]\S*/g, ""));
  for (const path of named.filter((it) => !mentions(said, it))) {
    if (changed.includes(path)) return path;
    // If even its first folder is missing, it may be no path at all, as with `origin/main`.
    const top = /^\/?[^/]+/.exec(path)?.[0] ?? "";
    const [folder, entry] = await facts.stat([resolve(cwd, top), resolve(cwd, path)]);
    if (onlyUses && folder !== "missing" && entry === "missing") return path;
  }
  return undefined;
}
