// A call is answered from the cache or, when no live run needs the model, by the model.
import { setTimeout } from "node:timers/promises";
import { sha256 } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { jsonColumn, type Store, type Tx } from "@/lib/platform/db";
import { hasTask } from "@/lib/platform/jobs";
import { VERIFY } from "@/lib/team/settings";
import { type Attribution, metered, PLANNER } from "@/lib/team/spend";
import { timedChat } from "../method/pace";
import { type Call, type Reply, replySchema } from "../method/types";

const LOOK_MS = 500;

export const replyOf = jsonColumn("CachedReply", "reply", replySchema);

export interface Asker {
  store: Store;
  payer: Pick<Attribution, "hostId" | "requesterId">;
  /** A different one sets the cached replies aside. */
  edition?: string;
}

export async function findCached(
  { store, edition }: Asker,
  call: Call,
): Promise<Reply | undefined> {
  const row = await store.db.cachedReply.findUnique({ where: { key: keyOf(call, edition) } });
  return row ? replyOf(row) : undefined;
}

export async function askModel(asker: Asker, call: Call, signal?: AbortSignal): Promise<Reply> {
  const { store, payer, edition } = asker;
  const why = { ...PLANNER, purpose: "evaluation", taskType: "attention" } as const;
  const model = metered(store, { ...why, ...payer }, call.model);
  const answered = await timedChat({ ...call, model }, signal);
  const reply = { ...answered, content: maskText(answered.content), thinking: "" };

  const key = keyOf(call, edition);
  await store.db.cachedReply.upsert({ where: { key }, create: { key, reply }, update: { reply } });
  return reply;
}

/** Waits for live work, and hangs up for any that comes meanwhile, to ask again after it. */
export async function askWhenIdle(asker: Asker, call: Call, signal: AbortSignal): Promise<Reply> {
  const { store } = asker;
  for (;;) {
    while (await isModelWanted(store.db)) await setTimeout(LOOK_MS, undefined, { signal });
    const wanted = new AbortController();
    const unsubscribe = store.onChange(() => {
      isModelWanted(store.db).then((is) => is && wanted.abort(), console.error);
    });
    try {
      return await askModel(asker, call, AbortSignal.any([signal, wanted.signal]));
    } catch (error) {
      if (signal.aborted || !wanted.signal.aborted) throw error;
    } finally {
      unsubscribe();
    }
  }
}

export async function isModelWanted(tx: Tx): Promise<boolean> {
  const verifying = { tier: VERIFY, status: "pending" } as const;
  return (await hasTask(tx, ["working"])) || (await tx.opinion.count({ where: verifying })) > 0;
}

/** The rules are part of the request, so an edit asks again only what it could change. */
function keyOf({ model, request }: Call, edition = ""): string {
  const asked = model.thinks ? { ...request, thinks: true } : request;
  return sha256(JSON.stringify([model.digest, model.window, asked, edition]));
}
