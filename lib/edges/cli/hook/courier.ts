// Sends a hook's records to the server, and brings back the team's rules.
import { existsSync, readdirSync, rmSync } from "node:fs";
import { hostname, userInfo } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isBelayError, messageOf, MINUTE_MS, sha256 } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import {
  type HookRecord,
  MOST_OUTPUT_SENT,
  MOST_RECORDS_SENT,
  type SyncAnswer,
  type SyncRequest,
} from "@/lib/operations/hooks";
import { Remote } from "../remote";
import { getClient } from "./clients";
import { readState, writeState } from "./state";
import { readStanding, type Standing, type Team, teamPath, type Unsent } from "./standing";

interface Letter {
  name: string;
  record: Unsent | undefined;
}

const BEAT_MS = 1000;
const SYNC_MS = 20_000;
/** How long it stays after an agent's last call, so that the next one finds fresh rules. */
const LINGER_MS = 30 * MINUTE_MS;
/** A change may be waiting for the answer. */
const ANSWER_MS = 3000;
const MAX_BATCH_CHARACTERS = 500_000;
const NEVER_HEARD: Standing = {
  rulesVersion: null,
  pausedBy: null,
  mayBreakGlass: false,
  heardMs: 0,
};

/** `belay hook sync`. It ends when the agent has been idle for long, or another courier takes over. */
export async function keepInTouch(client: string, origin: string): Promise<void> {
  const team = { client: getClient(client), origin };
  const [outbox, mark] = [teamPath(team, "outbox"), teamPath(team, "courier.json")];
  const holder = (): number | undefined => readState<{ pid?: number }>(mark)?.pid;
  let [busyMs, nextMs, failures] = [Date.now(), 0, 0];
  let newest: string | undefined;
  writeState(mark, { atMs: Date.now(), pid: process.pid });
  while (existsSync(outbox) && holder() === process.pid && Date.now() - busyMs < LINGER_MS) {
    writeState(mark, { atMs: Date.now(), pid: process.pid });
    const names = readdirSync(outbox)
      .filter((it) => it.endsWith(".json"))
      .sort();
    if (names.length > 0 && names.at(-1) !== newest) [busyMs, newest] = [Date.now(), names.at(-1)];
    if (Date.now() >= nextMs || (names.length > 0 && failures === 0)) {
      const letters = readBatch(outbox, names);
      failures = (await exchange(team, letters)).failure ? failures + 1 : 0;
      for (const { name } of failures ? [] : letters) rmSync(join(outbox, name), { force: true });
      nextMs = Date.now() + (failures ? Math.min(failures * BEAT_MS, SYNC_MS) : SYNC_MS);
      if (!failures && letters.length < names.length) continue;
    }
    await sleep(BEAT_MS);
  }
  if (holder() === process.pid) rmSync(mark, { force: true });
}

function readBatch(outbox: string, names: string[]): Letter[] {
  const letters: Letter[] = [];
  let characters = 0;
  for (const name of names.slice(0, MOST_RECORDS_SENT)) {
    const record = readState<Unsent>(join(outbox, name));
    characters += JSON.stringify(record ?? "").length;
    if (letters.length > 0 && characters > MAX_BATCH_CHARACTERS) break;
    letters.push({ name, record });
  }
  return letters;
}

/** One request. Never rejects: a failure is noted beside what was heard before. */
export async function exchange(team: Team, letters: Letter[]): Promise<Standing> {
  const known = readStanding(team) ?? NEVER_HEARD;
  let standing: Standing;
  try {
    const heardMs = Date.now();
    const answer = await sync(team, known.rulesVersion, letters);
    const rules = answer.rulesVersion === null ? undefined : (answer.rules ?? known.rules);
    standing = { ...answer, rules, heardMs };
  } catch (error) {
    const isRefusal = isBelayError(error, "unauthorized") || isBelayError(error, "forbidden");
    // Read again, as another hook may have had an answer meanwhile.
    standing = {
      ...(readStanding(team) ?? known),
      failure: { atMs: Date.now(), message: messageOf(error), isRefusal },
    };
  }
  writeState(teamPath(team, "standing.json"), standing);
  return standing;
}

export async function sync(
  { client, origin }: Team,
  rulesVersion: Standing["rulesVersion"] = null,
  letters: Letter[] = [],
): Promise<SyncAnswer> {
  const body: SyncRequest = {
    ...{ client: client.title, machine: hostname(), user: userInfo().username, rulesVersion },
    records: letters.flatMap(({ name, record }) => (record ? seal(name, record) : [])),
  };
  const answer = await new Remote(origin, ANSWER_MS).post<SyncAnswer>("/hooks/sync", body);
  if (typeof answer.mayBreakGlass === "boolean") return answer;
  throw new Error(`${origin} does not answer as Belay does.`);
}

/** Its id comes from its file's name, so that the server knows it if it is sent again. */
function seal(name: string, record: Unsent): HookRecord {
  const id = sha256(hostname() + name).replace(
    /(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/,
    "$1-$2-4$3-8$4-$5",
  );
  if (record.type === "call") return { ...record, id };
  // Masked before it is cut, so that no cut splits a secret.
  const whole = maskText(record.output.replaceAll("\0", ""));
  const half = MOST_OUTPUT_SENT / 2 - 10;
  const output =
    whole.length > MOST_OUTPUT_SENT ? `${whole.slice(0, half)}\n[…]\n${whole.slice(-half)}` : whole;
  return { ...record, id, output };
}
