// Other programs' prompts that did not fit, as the pages show them.
import { z } from "zod";
import { type CutPrompt, jsonColumn, type Tx } from "@/lib/platform/db";
import { type LostPiece, lostPiece } from "./loss";

const PAGE_SIZE = 30;

export const lostOf = jsonColumn("CutPrompt", "lost", z.array(lostPiece).nullable());

export type CutRow = Omit<CutPrompt, "lost">;

/** Newest first. `next` is the `after` of the following page. */
export async function listCuts(
  db: Tx,
  after?: number,
): Promise<{ cuts: CutRow[]; next: number | undefined }> {
  const found = await db.cutPrompt.findMany({
    ...(after && { cursor: { id: after }, skip: 1 }),
    omit: { lost: true },
    orderBy: [{ at: "desc" }, { id: "desc" }],
    take: PAGE_SIZE + 1,
  });
  const cuts = found.slice(0, PAGE_SIZE);
  return { cuts, next: found.length > PAGE_SIZE ? cuts.at(-1)?.id : undefined };
}

export async function findCut(
  db: Tx,
  id: number,
): Promise<(CutRow & { lost: LostPiece[] | null }) | null> {
  const cut = await db.cutPrompt.findUnique({ where: { id } });
  return cut && { ...cut, lost: lostOf(cut) };
}
