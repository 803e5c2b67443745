// The ledger cut in several ways. Every call is in one line of each table.
import type { Tx } from "@/lib/platform/db";
import { nameMonth } from "../calendar";
import { PROVIDER_NAMES } from "../describe";
import { addUp, type Amounts, type SpendLine, SUMS, toLines } from "./amounts";

export type Breakdowns = Record<"models" | "taskTypes" | "hosts" | "requesters", SpendLine[]>;

const DEAREST = 10;

export async function breakDown(tx: Tx, month: string): Promise<Breakdowns> {
  const groups = await tx.modelCall.groupBy({
    by: ["provider", "model", "taskType", "hostId", "requesterId", "charge"],
    where: { month },
    ...SUMS,
  });
  const select = { id: true, name: true } as const;
  const [hosts, users] = [await tx.host.findMany({ select }), await tx.user.findMany({ select })];
  return {
    models: toLines(
      groups,
      ({ provider, model }) => `${provider} ${model}`,
      ({ provider, model }) => ({ name: model, note: PROVIDER_NAMES[provider] }),
    ),
    taskTypes: toLines(
      groups,
      ({ taskType }) => taskType,
      ({ taskType }) => ({ name: taskType ?? "No task type" }),
    ),
    hosts: toLines(
      groups,
      ({ hostId }) => hostId,
      ({ hostId }) => ({ name: hosts.find(({ id }) => id === hostId)?.name ?? "No host" }),
    ),
    requesters: toLines(
      groups,
      ({ requesterId }) => requesterId,
      ({ requesterId }) => ({
        name: users.find(({ id }) => id === requesterId)?.name ?? "No person",
      }),
    ),
  };
}

/** Newest first. */
export async function listMonths(tx: Tx): Promise<SpendLine[]> {
  const groups = await tx.modelCall.groupBy({ by: ["month", "charge"], ...SUMS });
  const months = [...new Set(groups.map(({ month }) => month))].sort().reverse();
  return months.map((month) => ({
    name: nameMonth(month),
    href: `/spend?month=${month}`,
    ...addUp(groups.filter((group) => group.month === month)),
  }));
}

export async function listDearestRuns(tx: Tx, month: string, total: Amounts): Promise<SpendLine[]> {
  const dearest = await tx.modelCall.groupBy({
    by: "runId",
    where: { month, runId: { not: null } },
    orderBy: [{ _sum: { cost: "desc" } }, { runId: "desc" }],
    take: DEAREST,
  });
  const ids = dearest.flatMap(({ runId }) => runId ?? []);
  const runs = await tx.run.findMany({
    where: { id: { in: ids } },
    select: { id: true, title: true },
  });
  // With the month in the query, the database would read that month and not these few runs.
  const groups = (
    await tx.modelCall.groupBy({
      by: ["runId", "month", "charge"],
      where: { runId: { in: ids } },
      ...SUMS,
    })
  ).filter((group) => group.month === month);

  const lines = ids.map((id) => ({
    name: runs.find((run) => run.id === id)?.title ?? "",
    note: `#${id}`,
    href: `/runs/${id}`,
    ...addUp(groups.filter(({ runId }) => runId === id)),
  }));
  const listed = addUp(groups);
  const rest = {
    name: "All other calls",
    calls: total.calls - listed.calls,
    billed: total.billed - listed.billed,
    estimated: total.estimated - listed.estimated,
  };
  return rest.calls > 0 ? [...lines, rest] : lines;
}
