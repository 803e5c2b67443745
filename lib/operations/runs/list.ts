import { z } from "zod";
import { rowId } from "@/lib/base";
import { type Prisma, type Run, RunStatus, type Tx } from "@/lib/platform/db";
import { requesterOf } from "./load";
import { toSearchText } from "./search-text";

const PAGE_SIZE = 30;

/** Leaves out what hooks decided by themselves, which is thousands of calls a day. */
export const NOT_RECORDED: Prisma.RunWhereInput = {
  NOT: { hookCall: { is: { recordId: { not: null } } } },
};

/** Parses a URL's query. An invalid part is ignored. */
export const runFilter = z.object({
  q: z
    .string()
    .trim()
    .transform((text) => text.slice(0, 200).replaceAll("\0", ""))
    .optional()
    .catch(undefined),
  status: z.enum(RunStatus).optional().catch(undefined),
  host: rowId.optional().catch(undefined),
  before: rowId.optional().catch(undefined),
});

export type RunFilter = z.output<typeof runFilter>;

export type RunRow = Run & { host: { name: string }; requester: { name: string } };

/** `wasWaived`: one of its commands was denied, and then waived into another run. */
export type ListedRun = RunRow & { wasWaived: boolean; hookCall: { machine: string } | null };

/** Newest first. `next` is the `before` of the following page. Hooks' records need a search or a host. */
export async function listRuns(
  db: Tx,
  { q = "", status, host, before, scope = {} }: RunFilter & { scope?: Prisma.RunWhereInput },
  pageSize: number = PAGE_SIZE,
): Promise<{ runs: ListedRun[]; next: number | undefined }> {
  const words = toSearchText(q).split(/\s+/).filter(Boolean);
  const found = await db.run.findMany({
    where: {
      ...(words.length === 0 && !host && NOT_RECORDED),
      status,
      hostId: host,
      id: { lt: before },
      AND: [scope, ...words.map((word) => ({ searchText: { contains: word } }))],
    },
    include: {
      host: { select: { name: true } },
      hookCall: { select: { machine: true } },
      requester: { select: { name: true } },
      steps: { where: { replacement: { isNot: null } }, select: { status: true } },
    },
    orderBy: { id: "desc" },
    take: pageSize + 1,
  });
  const runs = found.slice(0, pageSize).map(({ steps, ...run }) => ({
    ...run,
    requester: requesterOf(run),
    wasWaived: steps.some((it) => it.status === "denied"),
  }));
  return { runs, next: found.length > pageSize ? runs.at(-1)?.id : undefined };
}
