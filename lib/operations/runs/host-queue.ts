import { type Host, onMachineOf, type Tx } from "@/lib/platform/db";

/** The run whose command is running on this host's machine, or else the one that is ready first. */
export async function findRunInFront(
  db: Tx,
  host: Pick<Host, "kind" | "hostKey">,
): Promise<number | undefined> {
  const steps = await db.step.findMany({
    where: { status: { in: ["running", "ready"] }, run: { host: onMachineOf(host) } },
    orderBy: [{ readyAt: "asc" }, { id: "asc" }],
    select: { runId: true, status: true },
  });
  return (steps.find(({ status }) => status === "running") ?? steps[0])?.runId;
}
