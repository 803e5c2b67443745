import type { Run, Tx } from "@/lib/platform/db";

/** A run's task in people's own words. That of a follow-up is the earlier one with the answer. */
export async function readFullTask(
  db: Tx,
  { title, followsId }: Pick<Run, "title" | "followsId">,
): Promise<string> {
  if (followsId === null) return title;
  const earlier = await db.run.findUniqueOrThrow({ where: { id: followsId } });
  return `${await readFullTask(db, earlier)}\nThen the person answered: ${title}`;
}
