// What a hook and its courier both know of their team.
import type { RuleSources } from "@/lib/engine/rules";
import type { HookRecord, SyncAnswer } from "@/lib/operations/hooks";
import type { Client } from "./clients";
import { readState, statePath } from "./state";

/** What the server last said. */
export interface Standing extends Omit<SyncAnswer, "rules"> {
  rules?: RuleSources;
  heardMs: number;
  /** The last try since then, if it failed. With `isRefusal` the server answered, as to a revoked key. */
  failure?: { atMs: number; message: string; isRefusal: boolean };
}

export interface Team {
  client: Client;
  origin: string;
}

export type Unsent = HookRecord extends infer It
  ? It extends object
    ? Omit<It, "id">
    : never
  : never;

export function teamPath({ client, origin }: Team, name: string): string {
  return statePath("teams", encodeURIComponent(`${client.name} ${origin}`), name);
}

export function readStanding(team: Team): Standing | undefined {
  return readState<Standing>(teamPath(team, "standing.json"));
}
