// Stores a webhook: new alerts open or join incidents, repeats are counted, resolved ones close.
import { setImmediate } from "node:timers/promises";
import { batchesOf, BelayError, formatNumber, groupBy } from "@/lib/base";
import { isEvent, type Prisma, recordEvent, type Store, type Tx } from "@/lib/platform/db";
import { fileAlerts } from "./file-alerts";
import { findNews, IDS_AT_ONCE } from "./match-known";
import { parsePayload, type Payload } from "./payload";
import { resolveIfNoneFires } from "./quiet";
import { recordAlerts } from "./stored";

const MOST_WAITING = 2500;
const ANNOUNCE_MS = 1000;

interface Receipt {
  added: number;
  resolved: number;
  repeated: number;
}

/** Webhooks are stored one by one, so that a decision waits for one of them at most. */
const line = { last: Promise.resolve(), length: 0, hasNews: false, announcedAt: 0 };

export async function receiveAlerts(store: Store, json: unknown): Promise<Receipt> {
  const payload = parsePayload(json);
  if (line.length >= MOST_WAITING) {
    const message = `${formatNumber(MOST_WAITING)} webhooks wait to be stored. Send this one again.`;
    throw new BelayError("unavailable", message);
  }
  line.length += 1;
  const stored = line.last.then(() => store.db.$transaction((tx) => storeAlerts(tx, payload)));
  const leave = (): Promise<void> => {
    line.length -= 1;
    return setImmediate();
  };
  line.last = stored.then(leave, leave);

  const receipt = await stored;
  line.hasNews ||= receipt.added + receipt.resolved > 0;
  announce(store);
  return receipt;
}

/** Every announcement renders each open page again, so a storm makes only a few. */
function announce(store: Store): void {
  const isDue = line.length === 0 || Date.now() - line.announcedAt > ANNOUNCE_MS;
  if (!line.hasNews || !isDue) return;
  Object.assign(line, { hasNews: false, announcedAt: Date.now() });
  store.announce("state");
}

async function storeAlerts(tx: Tx, { alerts, groupKey, leftOut }: Payload): Promise<Receipt> {
  const { added, ended, repeated } = await findNews(tx, alerts);
  const now = new Date();
  await updateAlerts(tx, repeated, { repeats: { increment: 1 }, heardAt: now });
  await updateAlerts(tx, ended, { resolvedAt: now });

  const endedIn = groupBy(ended, (alert) => alert.incidentId);
  for (const [incidentId, some] of endedIn) {
    await recordAlerts(tx, "alert.resolved", incidentId, some);
    // Before the new alerts are filed: one that has begun again is new trouble.
    if (!some.some(({ isBackdated }) => isBackdated)) await resolveIfNoneFires(tx, incidentId);
  }
  const joined = await fileAlerts(tx, groupKey, added);
  for (const incidentId of endedIn.keys()) await resolveIfNoneFires(tx, incidentId);

  if (leftOut > 0) {
    const known = [...ended, ...repeated].map(({ incidentId }) => incidentId);
    for (const id of new Set([...joined, ...known])) await recordLeftOut(tx, id, leftOut);
  }
  return { added: added.length, resolved: ended.length, repeated: repeated.length };
}

async function updateAlerts(
  tx: Tx,
  alerts: { id: number }[],
  data: Prisma.AlertUpdateManyMutationInput,
): Promise<void> {
  for (const some of batchesOf(alerts, IDS_AT_ONCE))
    await tx.alert.updateMany({ where: { id: { in: some.map(({ id }) => id) } }, data });
}

/** A repeat of the same webhook is not recorded again. */
async function recordLeftOut(tx: Tx, incidentId: number, count: number): Promise<void> {
  const type = "incident.alerts_left_out";
  const last = await tx.event.findFirst({ where: { incidentId, type }, orderBy: { seq: "desc" } });
  if (last && isEvent(last, type) && last.data.count === count) return;
  await recordEvent(tx, { type, data: { incidentId, count } });
  line.hasNews = true;
}
