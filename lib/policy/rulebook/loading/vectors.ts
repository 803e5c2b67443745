import { sha256 } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import type { Embedder } from "@/lib/platform/models";
import { readLimits } from "@/lib/team/settings";

export async function openEmbedder(ctx: Context): Promise<Embedder | undefined> {
  return ctx.models.embedder(await readLimits(ctx.db));
}

/** A text is embedded once, however many are waiting for it. */
export function vectorOf(ctx: Context, embedder: Embedder, text: string): Promise<Float32Array> {
  const { vectors } = ctx.loading;
  const key = sha256(`${embedder.digest}\n${text}`);
  let vector = vectors.get(key);
  if (!vector) {
    vector = embedder.embed(text);
    vector.catch(() => vectors.delete(key));
    vectors.set(key, vector);
  }
  return vector;
}

/** Both vectors must have length 1. */
export function cosine(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);
}
