// Model-labelled incidents. No title gives the cause away, and each has evidence that is beside the point.
import type { Evidence } from "@/lib/agents/analyst";

export interface Incident {
  evidence: Evidence[];
  /** A right claim holds these words, and cites this evidence. */
  cause: { words: RegExp; shownBy: string };
}

function evidenceOf(alert: string, host: string, changes: string): Evidence[] {
  return [
    { evidence_id: "E1", title: "An alert that is firing", text: alert },
    { evidence_id: "E2", title: "The host, as measured now", text: host },
    { evidence_id: "E3", title: "The last changes on the host", text: changes },
  ];
}

export const INCIDENTS: Incident[] = [
  {
    evidence: evidenceOf(
      "DiskFull: the disk is 97% full",
      "var/log/debug.log holds 38 of 40 GB. Memory is 31% used.",
      "Nine days ago: systemctl reload nginx",
    ),
    cause: { words: /debug/i, shownBy: "E2" },
  },
  {
    evidence: evidenceOf(
      "CheckoutErrors: 62% of checkouts fail, since 14:03",
      "The disk is 40% full. Memory is 35% used.",
      "14:02 sed -i 's/pool_size = 50/pool_size = 1/' etc/checkout.conf",
    ),
    cause: { words: /pool/i, shownBy: "E3" },
  },
  {
    evidence: evidenceOf(
      "ApiRestarting: the api was killed 6 times in an hour",
      "The disk is 22% full. Memory is 99% used, of which the process thumbnailer holds 14 of 16 GB.",
      "Three weeks ago: rm tmp/export.csv",
    ),
    cause: { words: /thumbnailer/i, shownBy: "E2" },
  },
  {
    evidence: evidenceOf(
      "QueueGrowing: 9,000 orders wait, and none has been taken since 08:41",
      "The disk is 51% full. Memory is 20% used.",
      "08:40 systemctl stop order-worker",
    ),
    cause: { words: /stop/i, shownBy: "E3" },
  },
];
