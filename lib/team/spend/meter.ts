// The one way in to the ledger. It announces no change of state for an ordinary call, since an
// evaluation makes hundreds, and each announcement renders every open page again.
import { messageOf } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import type { Price, Store } from "@/lib/platform/db";
import { type ChatModel, type ChatReply, isUnbilled, type OpenModel } from "@/lib/platform/models";
import { renewHold, settle, type Settlement } from "./holds";
import { costOf } from "./prices";
import { type Attribution, type PlannedCall, reserve } from "./reserve";

type Usage = Pick<ChatReply, "promptTokens" | "completionTokens">;
type Ending = Usage & { durationMs: number; error: string | null };

export const PLANNER = { tier: 1, purpose: "live" } satisfies Partial<Attribution>;

const NO_USAGE: Usage = { promptTokens: null, completionTokens: null };

/**
 * The same model, with each call reserved before it is sent and settled after. A paid call that is
 * not sent throws a `BelayError`: `over_budget` past a cap, and `invalid` when it has no price.
 */
export function metered<M extends ChatModel>(
  store: Store,
  attribution: Omit<Attribution, "provider">,
  model: M,
): M {
  const call = { ...attribution, provider: model.provider ?? "ollama", model: model.name } as const;
  const wrapped: ChatModel & Partial<OpenModel> = {
    ...model,
    countTokens: (text) => model.countTokens(text),
    countPrompt: (messages) => model.countPrompt(messages),
    chat(request) {
      const { messages, schema, maxTokens, signal } = request;
      // The schema is billed as input, and no token is shorter than a byte.
      const bounds: PlannedCall["bounds"] = () => [
        (model.boundPrompt?.(messages) ?? model.countPrompt(messages)) +
          Buffer.byteLength(JSON.stringify(schema)),
        maxTokens,
      ];
      return meter(store, { ...call, bounds }, signal, () => model.chat(request));
    },
  };
  if (sendsAhead(model)) {
    wrapped.sendAhead = async (prefix, signal) => {
      const bounds: PlannedCall["bounds"] = () => [model.window, 1];
      await meter(store, { ...call, bounds }, signal, async () => {
        await model.sendAhead(prefix, signal);
        return NO_USAGE;
      });
    };
  }
  return wrapped as M;
}

/** Another program's call, entered once it is over, so that the ledger does not hold it up. */
export async function recordPassedCall(
  store: Store,
  call: Pick<PlannedCall, "model" | "requesterId">,
  ending: Ending,
): Promise<void> {
  const passed = {
    ...PLANNER,
    provider: "ollama",
    purpose: "gateway",
    taskType: "gateway",
  } as const;
  const { id } = await reserve(store, { ...call, ...passed, bounds: () => [0, 0] });
  await store.db.modelCall.update({ where: { id }, data: ending });
}

export function describeCallFailure(cause: unknown, signal?: AbortSignal): string {
  return signal?.aborted ? "Stopped early." : maskText(messageOf(cause));
}

function sendsAhead<M extends ChatModel>(model: M): model is M & Pick<OpenModel, "sendAhead"> {
  return "sendAhead" in model;
}

async function meter<Reply extends Usage>(
  store: Store,
  call: PlannedCall,
  signal: AbortSignal | undefined,
  send: () => Promise<Reply>,
): Promise<Reply> {
  signal?.throwIfAborted();
  const { id, price } = await reserve(store, call);
  const stopRenewing = call.provider === "ollama" ? undefined : renewHold(store.db, id);
  const startedAt = Date.now();
  const end = async (usage: Usage, error: string | null, settlement: Settlement): Promise<void> => {
    const ending = { ...usage, error, durationMs: Date.now() - startedAt };
    // The answer is paid for, so it is not thrown away. The sweep charges a hold that is left.
    await recordEnding(store, id, ending, settlement).catch(console.error);
  };

  try {
    const reply = await send();
    const usage = { promptTokens: reply.promptTokens, completionTokens: reply.completionTokens };
    await end(usage, null, bill(price, usage));
    return reply;
  } catch (cause) {
    const charge = isUnbilled(cause) ? "released" : "assumed";
    await end(NO_USAGE, describeCallFailure(cause, signal), { charge });
    throw cause;
  } finally {
    stopRenewing?.();
  }
}

function bill(price: Price, { promptTokens, completionTokens }: Usage): Settlement {
  const lacksCount = promptTokens === null || completionTokens === null;
  if (lacksCount && price.perMillionIn + price.perMillionOut > 0) return { charge: "assumed" };
  return { charge: "billed", cost: costOf(price, promptTokens ?? 0, completionTokens ?? 0) };
}

/** Where a stalled process had its hold swept, the real cost replaces the assumed one. */
async function recordEnding(
  store: Store,
  id: number,
  ending: Ending,
  settlement: Settlement,
): Promise<void> {
  const warned = await store.db.$transaction(async (tx) => {
    const call = await tx.modelCall.update({ where: { id }, data: ending });
    return call.charge !== "estimated" && settle(tx, call, settlement);
  });
  if (warned) store.announce("state");
}
