// A hook's link to its team's server. Most calls only read and write files here. A courier process
// does the talking, so that no allowed command waits for the network.
import { spawn } from "node:child_process";
import { join } from "node:path";
import { HOUR_MS } from "@/lib/base";
import { loadSlowParts } from "./load-slow-parts";
import { readStanding, type Standing, type Team, teamPath, type Unsent } from "./standing";
import { readState, writeState } from "./state";

/** A change is judged by rules no older than this, if the server can be reached. */
const FRESH_MS = 55_000;
/** After this long with no word from the server, only reads pass. */
const STALE_MS = 24 * HOUR_MS;
/** So that a server that is down does not cost every call a wait. */
const RETRY_MS = 20_000;
const COURIER_LOST_MS = 15_000;

/** Asks the server, unless it was heard or tried a moment ago. */
export async function freshStanding(team: Team): Promise<Standing> {
  const known = readStanding(team);
  const isRecent = (atMs: number = 0, most: number): boolean => Math.abs(Date.now() - atMs) < most;
  if (known && (isRecent(known.heardMs, FRESH_MS) || isRecent(known.failure?.atMs, RETRY_MS)))
    return known;
  return (await loadSlowParts()).exchange(team, []);
}

/** Why nothing but reads may pass, if that is so. */
export function whyOnlyReads({ pausedBy, heardMs, failure }: Standing): string | undefined {
  if (failure?.isRefusal) return `Belay refuses this hook, so only reads pass. ${failure.message}`;
  if (pausedBy) return `${pausedBy} has paused Belay, so no change may run.`;
  if (Math.abs(Date.now() - heardMs) < STALE_MS) return undefined;
  const since = heardMs === 0 ? "have never been fetched" : "are over a day old";
  return `The team's rules ${since}, so only reads pass. ${failure?.message ?? ""}`.trim();
}

/** Leaves a record for the courier. Where nothing can be stored, it is sent at once. */
export async function post(team: Team, record: Unsent): Promise<void> {
  const name = `${record.at}-${process.pid}-${Math.random().toString(36).slice(2)}.json`;
  if (writeState(join(teamPath(team, "outbox"), name), record)) return wakeCourier(team);
  await (await loadSlowParts()).exchange(team, [{ name, record }]);
}

function wakeCourier(team: Team): void {
  const path = teamPath(team, "courier.json");
  if (Math.abs(Date.now() - (readState<{ atMs: number }>(path)?.atMs ?? 0)) < COURIER_LOST_MS)
    return;
  writeState(path, { atMs: Date.now() });
  const args = [process.argv[1] ?? "", "hook", "sync", team.client.name, team.origin];
  spawn(process.execPath, args, { cwd: "/", detached: true, stdio: "ignore" })
    .on("error", () => undefined)
    .unref();
}
