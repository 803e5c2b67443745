// What a command does and where, in words that are the same for every command that does the same.
// A grant is matched by these strings, and they are also what its giver reads.
import {
  type Change,
  type Destination,
  type Effect,
  type EffectOf,
  isKnown,
  lineage,
  parentOf,
  type Thing,
  thingsOf,
} from "@/lib/engine/shell";
import { reveal } from "./characters";
import type { Case, Concern } from "./concern";

/** More than a person would read before saying yes. */
const MOST_DEEDS = 12;
const MOST_CHARACTERS = 500;

const DOES: Record<Change, string> = {
  create: "Creates",
  append: "Writes to",
  overwrite: "Overwrites",
  delete: "Deletes",
  move: "Moves",
  convert: "Compresses or expands",
  permissions: "Changes the permissions of",
};

/** Undefined if any part is not known, or if it waits for anything but a statement that asks. */
export function listDeeds(theCase: Case, raised: Concern[]): string[] | undefined {
  const { effects, invocations, show } = theCase;
  if (raised.some(({ code }) => code !== "rule_asks_person")) return undefined;
  if (invocations.some((it) => it.isOpaque || it.isGuess || it.hidesHarm || it.unread))
    return undefined;
  // A yes to `git push` is none to a statement about `git push --force`.
  const deeds = new Set(
    raised.map(({ file = "", line }) => `Does what line ${line} of ${show(file)} asks about`),
  );
  for (const effect of effects) {
    const own = deedsOf(effect);
    if (!own) return undefined;
    for (const it of own) deeds.add(it);
    if (deeds.size > MOST_DEEDS) return undefined;
  }
  const all = [...deeds].sort();
  const isPlain = (it: string): boolean =>
    isKnown(it) && it.length <= MOST_CHARACTERS && reveal(it) === it;
  return all.length > 0 && all.every(isPlain) ? all : undefined;
}

function deedsOf(effect: Effect): string[] | undefined {
  switch (effect.kind) {
    case "unknown":
      return undefined;
    // A sweep only sums up changes that are listed one by one.
    case "sweep":
    case "read":
    case "network":
      return [];
    case "privilege":
      return ["Runs as another user"];
    case "secret":
      return [`Reads the secret ${effect.what}`];
    case "change":
    case "aim": {
      const isFolder = effect.kind === "change" && effect.folder;
      const what = isFolder
        ? `the folder ${effect.path}`
        : `files directly in ${parentOf(effect.path)}`;
      return [`${DOES[effect.change]} ${what}`];
    }
    case "act":
      return deedsOfAct(effect);
  }
}

function deedsOfAct(action: EffectOf<"act">): string[] | undefined {
  const calls = lineage(action.by);
  const places = calls.flatMap(({ destinations }) => destinations ?? []);
  if (action.retention || places.some(({ name, part }) => name === null || part === null))
    return undefined;
  const where = [...new Set(places.map(namePlace))].join(", ");
  const suffix = [where && `at ${where}`, !where && action.by?.elsewhere].filter(Boolean);
  // The verb of a push names its branch.
  if (places[0]?.kind === "remote") return [[action.verb, ...suffix].join(" ")];
  const things = thingsOf(action);
  if (things.some(({ name }) => name === null)) return undefined;
  return things.map((thing) => [action.verb, nameThing(thing, action), ...suffix].join(" "));
}

/** A pod's name is new each time that it starts. Any other thing is granted by its name. */
function nameThing({ kind, name }: Thing, { resource }: EffectOf<"act">): string {
  if (kind === "pod" && name !== "*") return "any pod by name";
  return `${resource === "object" ? kind : resource} ${name}`;
}

function namePlace({ kind, name, part }: Destination): string {
  return `${kind} ${name}${part ? `/${part}` : ""}`;
}
