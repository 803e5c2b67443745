import { formatNumber } from "@/lib/base";
import { type CutKind, Prisma, type Store } from "@/lib/platform/db";
import type { Loss } from "./loss";

/** Older rows keep all but their text, which is large and may be private. */
const TEXTS_KEPT = 1000;

export function describeLoss({ tokens, window, isExact }: Loss): string {
  const size = `${isExact ? "" : "about "}${formatNumber(tokens)} tokens`;
  return `A prompt of ${size} did not fit a window of ${formatNumber(window)}.`;
}

export function recordCut(
  store: Store,
  cut: { kind: CutKind; model: string; keyName: string; message: string },
  { lost, isExact }: Pick<Loss, "lost" | "isExact">,
): Promise<number> {
  return store.transact(async (tx) => {
    const data = { ...cut, isExact, lost };
    const { id } = await tx.cutPrompt.create({ data, select: { id: true } });
    const [oldest] = await tx.cutPrompt.findMany({
      where: { kind: { not: "logged" } },
      select: { id: true },
      orderBy: { id: "desc" },
      skip: TEXTS_KEPT,
      take: 1,
    });
    if (oldest) await tx.cutPrompt.update({ where: oldest, data: { lost: Prisma.DbNull } });
    return id;
  });
}
