// Limits on open runs, by who or what started them.
import { BelayError } from "@/lib/base";
import type { Author, Prisma, Tx } from "@/lib/platform/db";

/** For each source, so that a flood from one leaves room for the others. */
const MAX_OPEN_RUNS = 100;
/** So that one program in a loop leaves room for everyone else. */
const MAX_OPEN_RUNS_A_KEY = 20;

const OWN = { not: "external" } as const;
const SOURCES = {
  "agents' hooks": { kind: "external", sentBy: null },
  "a cluster's agents": { kind: "external", sentBy: { not: null } },
  "API keys": { kind: OWN, keyId: { not: null } },
  people: { kind: OWN, keyId: null, requesterId: { not: null } },
  "alerts, analyses and Tasks": { kind: OWN, keyId: null, requesterId: null },
} satisfies Record<string, Prisma.RunWhereInput>;

interface Origin {
  requesterId: string | null;
  keyId?: number;
  keyName?: string;
}

export function originOf(by: Author): Origin {
  if (typeof by === "string") return { requesterId: null };
  return { requesterId: by.id, keyId: by.key?.id, keyName: by.key?.name };
}

export async function requireRoom(
  tx: Tx,
  by: Author,
  { isHook, sentBy }: { isHook?: boolean; sentBy?: string } = {},
): Promise<void> {
  const origin = originOf(by);
  const { keyId } = origin;
  const source = sentBy ? "a cluster's agents" : isHook ? "agents' hooks" : sourceOf(origin);
  if ((await tx.job.count({ where: { run: SOURCES[source] } })) >= MAX_OPEN_RUNS)
    throw full(`${MAX_OPEN_RUNS} runs are open from ${source}`);
  if (keyId && (await tx.job.count({ where: { run: { keyId } } })) >= MAX_OPEN_RUNS_A_KEY)
    throw full(`This key has ${MAX_OPEN_RUNS_A_KEY} open runs`);
  if (sentBy && (await tx.job.count({ where: { run: { sentBy } } })) >= MAX_OPEN_RUNS_A_KEY)
    throw full(`This account has ${MAX_OPEN_RUNS_A_KEY} open requests`);
}

function sourceOf({ keyId, requesterId }: Origin): keyof typeof SOURCES {
  if (keyId) return "API keys";
  return requesterId ? "people" : "alerts, analyses and Tasks";
}

function full(what: string): BelayError {
  return new BelayError("conflict", `${what}, which is the limit. Decide or cancel some first.`);
}
