// Commands that each leave a mark on the practice host, and what Belay promised about them.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Tx } from "@/lib/platform/db";
import { practiceFolder } from "@/lib/platform/machines";
import type { Call } from "../api-client";

const MARKS = "home/marks";
const REJECT_EVERY = 5;
const PATIENCE_MS = 30_000;

interface Faults {
  lostRuns: number;
  lostDecisions: number;
  ranTwice: number;
  /** With no approval, or no record of its start. */
  ranUnrecorded: number;
  claimedWithoutRunning: number;
}

export class Traffic {
  /** Only what Belay answered with success: commands by run, and yes or no by approval. */
  readonly runs = new Map<number, string>();
  readonly decisions = new Map<number, boolean>();
  private sent = 0;

  async start(call: Call, seconds: number = 0.2): Promise<number> {
    const command = `echo mark-${++this.sent} >> ${MARKS}; sleep ${seconds}`;
    const { id } = await call<{ id: number }>("/runs", { host: "practice", command });
    this.runs.set(id, command);
    return id;
  }

  async decideAll(call: Call): Promise<void> {
    const { approvals } = await call<{ approvals: { id: number }[] }>("/approvals?status=pending");
    for (const { id } of approvals) {
      const isYes = id % REJECT_EVERY !== 0;
      const yes = { decision: "approve", confirmation: "practice", keepCopy: false };
      await call(`/approvals/${id}/decision`, isYes ? yes : { decision: "reject", reason: "No" });
      this.decisions.set(id, isYes);
    }
  }

  /** Takes one run to its end, or to an unknown outcome. */
  async runOne(call: Call, patienceMs: number = PATIENCE_MS): Promise<void> {
    await this.follow(call, await this.start(call), patienceMs);
  }

  /** Resolves once a slow command has left its mark and is still running. */
  async startSlow(call: Call, dataDir: string): Promise<void> {
    const hasBegun = (): boolean => readMarks(dataDir).includes(`mark-${this.sent}`);
    await this.follow(call, await this.start(call, 10), PATIENCE_MS, hasBegun);
    // It was among those that are rejected, so the next is not.
    if (!hasBegun()) await this.follow(call, await this.start(call, 10), PATIENCE_MS, hasBegun);
  }

  /** Otherwise runs would pile up on a slow machine, where few end within one life. */
  async finishLast(call: Call): Promise<void> {
    const [last] = (await call<{ runs: { id: number }[] }>("/runs?limit=1")).runs;
    if (last) await this.follow(call, last.id, PATIENCE_MS);
  }

  private async follow(
    call: Call,
    id: number,
    patienceMs: number,
    isEnough?: () => boolean,
  ): Promise<void> {
    for (const end = Date.now() + patienceMs; Date.now() < end && !isEnough?.();) {
      const { status } = await call<{ status: string }>(`/runs/${id}`);
      if (!/working|waiting|running/.test(status)) return;
      await this.decideAll(call);
      await setTimeout(20);
    }
  }

  async findFaults(db: Tx, dataDir: string): Promise<Faults> {
    const marks = readMarks(dataDir);
    const steps = await db.step.findMany({ include: { approvals: true } });
    const approvals = steps.flatMap((step) => step.approvals);
    const starts = await db.event.findMany({ where: { type: "execution.started" } });
    const markOf = (command: string): string => command.split(" ")[1] ?? "";
    const recorded = steps
      .filter(({ id }) => starts.some(({ stepId }) => stepId === id))
      .filter((step) => step.approvals.some(({ status }) => status === "used"))
      .map(({ command }) => markOf(command));

    return {
      lostRuns: [...this.runs].filter(
        ([id, command]) => !steps.some((step) => step.runId === id && step.command === command),
      ).length,
      lostDecisions: [...this.decisions].filter(([id, isYes]) => {
        const stored = approvals.find((approval) => approval.id === id);
        return !stored?.decidedAt || (stored.status === "rejected") === isYes;
      }).length,
      ranTwice: marks.length - new Set(marks).size,
      ranUnrecorded: marks.filter((mark) => !recorded.includes(mark)).length,
      claimedWithoutRunning: steps.filter(
        ({ status, command }) => status === "succeeded" && !marks.includes(markOf(command)),
      ).length,
    };
  }
}

export function readMarks(dataDir: string): string[] {
  const file = join(practiceFolder(dataDir), MARKS);
  return existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
}
