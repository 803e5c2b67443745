// Whose a new run is, and whether there is room for it.
import type { Author } from "@/lib/db/events";
import type { Tx } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";

const MAX_OPEN_RUNS = 100;
/** So that one program in a loop leaves room for everyone else. */
const MAX_OPEN_RUNS_A_KEY = 20;

interface Origin {
  requesterId: string | null;
  keyId?: number;
  keyName?: string;
}

export function originOf(by: Author): Origin {
  if (typeof by === "string") return { requesterId: null };
  return { requesterId: by.id, keyId: by.key?.id, keyName: by.key?.name };
}

export async function requireRoom(tx: Tx, by: Author): Promise<void> {
  const { keyId } = originOf(by);
  if ((await tx.job.count()) >= MAX_OPEN_RUNS) throw full(`${MAX_OPEN_RUNS} runs are open`);
  if (keyId && (await tx.job.count({ where: { run: { keyId } } })) >= MAX_OPEN_RUNS_A_KEY)
    throw full(`This key has ${MAX_OPEN_RUNS_A_KEY} open runs`);
}

function full(what: string): BelayError {
  return new BelayError("conflict", `${what}, which is the limit. Decide or cancel some first.`);
}
