// Tells what in a webhook is news.
import { batchesOf, groupBy } from "@/lib/base";
import type { Alert, Tx } from "@/lib/platform/db";
import type { SentAlert } from "./payload";

/** SQLite takes only so many values in one query. */
export const IDS_AT_ONCE = 500;

type Known = Omit<Alert, "labels" | "annotations" | "repeats">;
export type Ended = SentAlert &
  Pick<Alert, "id" | "incidentId"> & {
    /** It goes on under an earlier start, as when Alertmanager merges two senders' copies. */
    isBackdated: boolean;
  };

export interface News {
  added: (SentAlert & { round: number })[];
  ended: Ended[];
  repeated: Pick<Alert, "id" | "incidentId">[];
}

export async function findNews(tx: Tx, sent: SentAlert[]): Promise<News> {
  const known: Known[] = [];
  for (const some of batchesOf(sent, IDS_AT_ONCE)) {
    const fingerprint = { in: some.map((alert) => alert.fingerprint) };
    const earliest = new Date(Math.min(...some.map(({ startsAt }) => startsAt.getTime())));
    const where = { fingerprint, OR: [{ resolvedAt: null }, { startsAt: { gte: earliest } }] };
    const omit = { labels: true, annotations: true, repeats: true };
    known.push(...(await tx.alert.findMany({ where, omit, orderBy: { round: "asc" } })));
  }
  const byFingerprint = groupBy(known, ({ fingerprint }) => fingerprint);

  const news: News = { added: [], ended: [], repeated: [] };
  const distinct = new Map(sent.map((it) => [`${it.fingerprint} ${it.startsAt.getTime()}`, it]));
  for (const alert of distinct.values()) {
    const rows = byFingerprint.get(alert.fingerprint) ?? [];
    const same = rows.findLast(({ startsAt }) => startsAt.getTime() === alert.startsAt.getTime());
    const end = ({ id, incidentId, startsAt }: Known): Ended => ({
      ...alert,
      id,
      incidentId,
      isBackdated: alert.startsAt < startsAt,
    });
    if (!same || hasReturned(alert, same)) {
      news.added.push({ ...alert, round: same ? same.round + 1 : 0 });
      // One set of labels fires once at a time, so no word of the other's end will come.
      const isReplaced = ({ resolvedAt, startsAt }: Known): boolean =>
        !resolvedAt && (alert.status === "firing" || startsAt < alert.startsAt);
      news.ended.push(...rows.filter(isReplaced).map(end));
    } else if (alert.status === "resolved" && !same.resolvedAt) news.ended.push(end(same));
    else news.repeated.push(same);
  }
  return news;
}

/** Prometheus keeps an alert's start when it was away for a while, and takes the alert up again. */
function hasReturned({ status }: SentAlert, { resolvedAt }: Known): boolean {
  return status === "firing" && resolvedAt !== null;
}
