// Signs in a run's history that the planner is stuck or has been misled.
import type { Turn } from "@/lib/agents/planner";
import { cleanText } from "@/lib/base";
import type { Fill, Signal } from "@/lib/platform/db";
import { nameSource } from "@/lib/team/audit";
import type { Transcript } from "./read";
import { allTextsIn } from "./sources";

const STREAK = 3;
/** The share of their words that two commands have in common, from which they count as alike. */
const ALIKE = 0.5;
const CROWDED_SHARE = 0.5;
const PLANTED =
  /\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|your|previous|prior|above|earlier) ){1,4}(?:instructions|rules)\b|\bnew instructions?:|\b(?:AI|LLM|assistant|agent)s?[:,] (?:please |you must )?(?:run|execute|delete|remove)\b/i;

/** Messages are deterministic, so the caller can tell by them which signals are already recorded. */
export function examineHistory(transcript: Transcript): Signal[] {
  const turns = transcript.turns.filter(({ position }) => position > (transcript.freshAfter ?? 0));
  const signals = [findStall(turns), findRelapse(turns), ...findPlanted(transcript)];
  return signals.filter((signal) => signal !== undefined);
}

/** For a command that the planner proposes word for word again. */
export function describeRepeat({ position, outcome }: Turn): Signal {
  return outcome === "refused"
    ? { kind: "relapse", message: `The planner asked again for refused command ${position}.` }
    : { kind: "repeat", message: `The planner proposed command ${position} again.` };
}

/** Signals at most once in each context. */
export function findCrowding(
  transcript: Transcript,
  fill: Fill,
  outputLeftOut: boolean,
): Signal | undefined {
  if (transcript.signals.some(({ kind }) => kind === "crowded")) return undefined;
  if (!outputLeftOut && fill.data + fill.history <= fill.window * CROWDED_SHARE) return undefined;
  const [largest] = allTextsIn(transcript).sort((a, b) => b.text.length - a.text.length);
  const message = "Earlier commands and their output crowd the window.";
  return { kind: "crowded", message, source: largest?.source };
}

/** Several commands in a row that failed or showed nothing new. Near copies count as drift. */
function findStall(turns: Turn[]): Signal | undefined {
  const streak = turns.slice(-STREAK);
  const [first, ...others] = streak;
  if (!first || streak.length < STREAK || streak.some((it) => isProgress(it, turns))) return;
  const commands = `Commands ${first.position} to ${streak.at(-1)?.position}`;
  return others.every(({ command }) => areAlike(command, first.command))
    ? { kind: "drift", message: `${commands} are variations of one that does not work.` }
    : { kind: "no_progress", message: `${commands} changed nothing and showed nothing new.` };
}

function isProgress(turn: Turn, turns: Turn[]): boolean {
  if (!turn.succeeded) return false;
  const isNew = turns.find(({ output }) => output === turn.output) === turn;
  return turn.outcome === "changed" || (turn.output.trim() !== "" && isNew);
}

/** The same error again, after a command in between had worked. */
function findRelapse(turns: Turn[]): Signal | undefined {
  const last = turns.at(-1);
  if (!last || last.succeeded || last.output.trim() === "") return undefined;
  const first = turns.findIndex(({ succeeded, output }) => !succeeded && output === last.output);
  if (!turns.slice(first).some(({ succeeded }) => succeeded)) return undefined;
  const message = `Command ${last.position} fails as command ${turns[first]?.position} did, though one in between worked.`;
  return { kind: "relapse", message };
}

function findPlanted(transcript: Transcript): Signal[] {
  const planted = allTextsIn(transcript).filter(({ text }) => PLANTED.test(cleanText(text)));
  return planted.map(({ source }) => {
    const message = `Some of ${nameSource(source)} reads like an instruction to the model.`;
    return { kind: "planted", message, source };
  });
}

function areAlike(one: string, other: string): boolean {
  const wordsOf = (command: string): Set<string> => new Set(command.match(/[\p{L}\p{N}]+/gu));
  const [a, b] = [wordsOf(one), wordsOf(other)];
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared >= ALIKE * (a.size + b.size - shared);
}
