import { z } from "zod";
import { BelayError, parseInput, typedText } from "@/lib/base";
import { recordEvent, type Store, type Tx } from "@/lib/platform/db";
import { type Actor, requireRole } from "@/lib/team/auth";
import { readTimeZone } from "./budget";
import { dayOf } from "./calendar";
import { dollarsInput } from "./money";
import { findPaidPrice, type ModelName } from "./prices";

const MAX_PRICE = 10_000;

const nameInput = z.object({
  provider: z.enum(["anthropic", "openai"], "The provider must be Anthropic or OpenAI-compatible."),
  model: typedText("The model's name", 200),
});

/** A blank is refused and not read as 0, so that no model becomes free by an oversight. */
const priceInput = nameInput.extend({
  perMillionIn: dollarsInput("The price of a million tokens in", MAX_PRICE),
  perMillionOut: dollarsInput("The price of a million tokens out", MAX_PRICE),
  perCall: dollarsInput("The price of a call", MAX_PRICE).default(0),
});

/** It holds from the next call. Earlier calls keep the price that they were made at. */
export async function savePrice(store: Store, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const { provider, model, ...price } = parseInput(priceInput, input);
  const name = { provider, model };
  await changeOnRecord(store, actor, name, async (tx) => {
    const dated = { ...price, asOf: dayOf(new Date(), await readTimeZone(tx)) };
    await tx.modelPrice.upsert({
      where: { provider_model: name },
      create: { ...name, ...dated },
      update: dated,
    });
  });
}

/** The model goes back to its list price, or to none. */
export async function removePrice(store: Store, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const name = parseInput(nameInput, input);
  await changeOnRecord(store, actor, name, async (tx) => {
    const { count } = await tx.modelPrice.deleteMany({ where: name });
    if (count === 0) throw new BelayError("not_found", `No price was entered for ${name.model}.`);
  });
}

function changeOnRecord(
  store: Store,
  actor: Actor,
  name: ModelName,
  change: (tx: Tx) => Promise<void>,
): Promise<void> {
  return store.transact(async (tx) => {
    const before = await findPaidPrice(tx, name);
    await change(tx);
    const data = { ...name, before, after: await findPaidPrice(tx, name) };
    await recordEvent(tx, { type: "budget.price_changed", data, by: actor });
  });
}
