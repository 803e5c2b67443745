// Idempotency keys: the repeat of a request gets the first one's answer, and does nothing.
import { createHmac } from "node:crypto";
import { BelayError, DAY_MS, isBelayError } from "@/lib/base";
import type { Context } from "@/lib/platform/context";

const KEPT_MS = DAY_MS;

export async function once(
  { db, config }: Context,
  { keyId, name, asked }: { keyId: number; name: string; asked: unknown },
  answer: () => Promise<string>,
): Promise<string> {
  if (!/^[ -~]{1,200}$/.test(name))
    throw new BelayError("invalid", "Idempotency-Key must be 1 to 200 ASCII characters.");
  // Keyed, as a command may hold a secret.
  const request = createHmac("sha256", config.secret).update(JSON.stringify(asked)).digest("hex");
  const where = { keyId_name: { keyId, name } };

  const earlier = await db.$transaction(async (tx) => {
    await tx.replay.deleteMany({ where: { at: { lt: new Date(Date.now() - KEPT_MS) } } });
    const found = await tx.replay.findUnique({ where });
    if (!found) await tx.replay.create({ data: { keyId, name, request } });
    return found;
  });
  if (earlier) {
    if (earlier.request !== request)
      throw new BelayError("conflict", "This Idempotency-Key was used for another request.");
    if (earlier.answer !== null) return earlier.answer;
    const why = "The first request with this Idempotency-Key is under way, or was cut off.";
    throw new BelayError("conflict", `${why} Try again, or look whether it took effect.`);
  }

  try {
    const text = await answer();
    await db.replay.update({ where, data: { answer: text } });
    return text;
  } catch (error) {
    // A refusal did nothing. Any other failure may have, so its key stays taken.
    if (isBelayError(error)) await db.replay.delete({ where });
    throw error;
  }
}
