// Judges a command by what it was seen to do, where its text does not show that.
import { isRestriction } from "@/lib/engine/rules";
import {
  type Change,
  type Effect,
  followCommand,
  type Invocation,
  isSecretPath,
  isSystemFolder,
  nameOf,
  ofKind,
  parentOf,
  Pass,
  quote,
  type Trace,
} from "@/lib/engine/shell";
import { addOtherNames } from "./aliases/hard-links";
import type { Assessment } from "./assessment";
import { callsMeeting } from "./command-rules";
import { type Concern, doubt } from "./concern";
import type { Operation, Prediction } from "./operation";
import type { Scene } from "./scene";
import { shellCommand } from "./shell-command";
import { isLocalGit } from "./workspace";

/** What a command did in a rehearsal. Plain data, with real paths. */
export interface Observation {
  /** `cut`: a limit stopped it. */
  ending: "whole" | "cut" | "not_run";
  changes: { change: Change; path: string; folder: boolean }[];
  /** Changes that it tried, and that failed only because it was a rehearsal. */
  refused: { change: Change; path: string }[];
  /** The files that it opened, or tried to. */
  reads: string[];
  /** The programs that it started: each one's file, and then its arguments. */
  calls: string[][];
  /** Why a real run could do otherwise, as sentences. With none, `changes` is all that it does. */
  gaps: string[];
}

const MAX_CALLS = 500;
const IN_PLACE: Change[] = ["append", "overwrite", "permissions"];

/**
 * `check` puts the command to the guard, with an observation or without. `observe` is called only
 * if that can tell more than the grammar did.
 */
export async function checkRehearsing(
  check: (observation?: Observation) => Promise<Assessment>,
  observe: (read: Assessment) => Promise<Observation | undefined>,
): Promise<Assessment> {
  const read = await check();
  // The practice host also denies what is merely not known.
  const isSettled =
    read.verdict === "deny" && read.reasons.some(({ code }) => code !== "outside_fence");
  // A rehearsal has no network, so it can show nothing of a program such as `ssh`.
  const isWorthIt = read.unread?.some(({ isOnline }) => !isOnline);
  const observation = !isSettled && isWorthIt ? await observe(read) : undefined;
  if (!observation) return read;
  const seen = await check(observation);
  if (seen.verdict === "deny") return seen;
  // A rule lets this very command run, whatever it writes, as long as it breaks no other rule.
  if (read.verdict === "allow" && !seen.reasons.some(({ code }) => code === "rule_asks_person"))
    return read;
  if (seen.verdict === "allow" && !seen.exact) return read;
  // How far it gets in the time differs, so no approval could cover that list.
  return observation.ending === "cut" ? check({ ...observation, changes: [] }) : seen;
}

export function rehearsedCommand(command: string, observation: Observation): Operation {
  return {
    async predict(scene, pass) {
      const read = await shellCommand(command).predict(scene, pass);
      const started = await followCalls(observation.calls, read.invocations ?? [], scene);
      const invocations = [...(read.invocations ?? []), ...started.invocations];
      const { by, concerns } = findAuthor(invocations, scene);
      const gaps = [...observation.gaps, ...findActs([...read.effects, ...started.effects])];
      if (observation.calls.length > MAX_CALLS)
        gaps.push("Started too many programs for each to be checked against the rules.");

      const isExact = gaps.length === 0;
      const kept = read.effects.filter(
        (it) => !isExact || !("change" in it || it.kind === "unknown"),
      );
      const effects: Effect[] = [
        ...gaps.map((why): Effect => ({ kind: "unknown", why, by })),
        ...kept,
        ...started.effects,
        ...observation.reads.map((path): Effect => ({ kind: "read", path, depth: "content", by })),
        ...observation.reads
          .filter((it) => !isExact && isSecretPath(it))
          .map((what): Effect => ({ kind: "secret", what, by })),
        ...(await toEffects(observation, kept, by, scene)),
      ];
      const sharedChanges = ofKind(effects, "change").flatMap((effect): Trace["sharedChanges"] =>
        effect.file && effect.file.hardLinks > 1 && IN_PLACE.includes(effect.change)
          ? [{ effect, node: effect.file }]
          : [],
      );
      await addOtherNames({ effects, sharedChanges }, scene);
      return {
        ...read,
        effects,
        invocations,
        concerns: [...(read.concerns ?? []), ...(observation.changes.length > 0 ? concerns : [])],
        moves: isExact ? [] : read.moves,
        rehearsed: observation.ending !== "not_run" || undefined,
      } satisfies Prediction;
    },
  };
}

/** The changes that it made or tried, apart from those that were `predicted` as well. */
async function toEffects(
  { changes, refused }: Observation,
  predicted: Effect[],
  by: Invocation | undefined,
  { facts }: Scene,
): Promise<Effect[]> {
  const keyOf = (it: { change: Change; path: string }): string => `${it.change} ${it.path}`;
  const all = new Map([...refused, ...changes].map((it) => [keyOf(it), it]));
  for (const it of ofKind(predicted, "change")) all.delete(keyOf(it));
  const entries = await facts.stat([...all.values()].map(({ path }) => path));
  return [...all.values()].flatMap((it, index): Effect[] => {
    const { change, path } = it;
    const found = entries[index];
    const entry = typeof found === "object" && change !== "create" ? found : undefined;
    const folder = "folder" in it ? it.folder === true : entry?.type === "folder";
    const file = folder ? undefined : entry;
    const effect: Effect = { kind: "change", change, path, folder, file, certain: true, by };
    // A folder that it could not rename would have taken all that is in it along.
    const isWhole = folder && change === "move";
    return isWhole ? [effect, { kind: "sweep", change, path, reach: "all", by }] : [effect];
  });
}

/** What the grammar knows of the programs that were started: their calls, and what they do besides changing files. */
async function followCalls(
  calls: string[][],
  known: Invocation[],
  { start = "/", ownDisk, policy }: Scene,
): Promise<Pick<Trace, "invocations" | "effects">> {
  const said = new Set(known.map(({ program, args }) => [nameOf(program), ...args].join("\0")));
  const descriptions = policy.constraints.filter((it) => it.kind === "tool");
  const found = { invocations: [] as Invocation[], effects: [] as Effect[] };
  for (const [file = "", ...args] of calls.slice(0, MAX_CALLS)) {
    if (said.has([nameOf(file), ...args].join("\0"))) continue;
    const line = [isSystemFolder(parentOf(file)) ? nameOf(file) : file, ...args].map(quote);
    const setting = { descriptions, pass: new Pass("glance"), isRunByBelay: true };
    const { invocations, effects } = await followCommand(line.join(" "), start, ownDisk.afresh(), {
      ...setting,
      needsDestinations: true,
    });
    // What this one starts is in the list too, and as it really was.
    const [call] = invocations;
    if (call) found.invocations.push({ ...call, unread: undefined });
    found.effects.push(...ofKind(effects, "act").filter(({ by }) => by === call));
  }
  return found;
}

/** In a rehearsal these fail or come to nothing, and the program may not say so. */
function findActs(effects: Effect[]): string[] {
  const acts = ofKind(effects, "act")
    .filter((it) => !isLocalGit(it))
    .map(({ by }) => by?.program ?? "the shell");
  return [...new Set(acts)].map((it) => `What ${nameOf(it)} does cannot be rehearsed.`);
}

/**
 * An overlay does not show which program made a change. So where a rule holds for one of them only,
 * all changes count as that one's, and a person decides if there are others.
 */
function findAuthor(
  invocations: Invocation[],
  { policy }: Scene,
): { by?: Invocation; concerns: Concern[] } {
  const meetings = policy.constraints.filter(isRestriction).flatMap((rule) => {
    const scope = rule.kind === "only" && rule.scope !== "anything" ? rule.scope : undefined;
    const command = rule.using ?? (scope && "command" in scope ? scope.command : undefined);
    const [call] = command ? callsMeeting({ command }, invocations).calls : [];
    return call ? [{ rule, call }] : [];
  });
  const message = "A rehearsal cannot tell which of its programs made each change.";
  return {
    by: meetings[0]?.call,
    concerns: invocations.length > 1 ? meetings.map(({ rule }) => doubt(rule, message)) : [],
  };
}
