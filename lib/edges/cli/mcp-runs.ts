// The runs that an MCP client starts. One whose call is cancelled is withdrawn, so that nobody
// approves a command that its agent has given up.
import { setTimeout as sleep } from "node:timers/promises";
import { BelayError, isBelayError, messageOf } from "@/lib/base";
import type { RunShape } from "@/lib/edges/api";
import type { Remote } from "./remote";

/** Long enough for a server to restart. */
const RETRY_MS = [500, 2000, 5000, 10_000];

export class ClientRuns {
  /** A team can share a key, so the client may also read runs that are not its to withdraw. */
  private readonly own = new Set<number>();

  constructor(
    private readonly remote: Remote,
    private readonly host: string,
  ) {}

  async start(command: string, seconds: number, cancelled: AbortSignal): Promise<RunShape> {
    cancelled.throwIfAborted();
    // This is never broken off, as only its answer says which run to withdraw.
    const { id } = await this.remote.post<RunShape>("/runs", { host: this.host, command });
    this.own.add(id);
    return this.wait(id, seconds, cancelled).catch((error: unknown) => {
      throw new BelayError("unavailable", `${messageOf(error)} ${howToFollow(id)}`);
    });
  }

  async wait(id: number, seconds: number, cancelled: AbortSignal): Promise<RunShape> {
    const giveUp = (): void => {
      if (this.own.delete(id)) void this.withdraw(id);
    };
    if (cancelled.aborted) giveUp();
    cancelled.addEventListener("abort", giveUp);
    try {
      const isEnough = (run: RunShape): boolean => run.endedAt !== null || cancelled.aborted;
      return await this.remote.follow(id, isEnough, Date.now() + seconds * 1000);
    } finally {
      cancelled.removeEventListener("abort", giveUp);
    }
  }

  private async withdraw(id: number, [pause, ...later]: number[] = RETRY_MS): Promise<void> {
    try {
      await this.remote.post(`/runs/${id}/cancel`);
    } catch (error) {
      const code = isBelayError(error) ? error.code : undefined;
      // It has ended, or waits for a person to say how it ended.
      if (code === "conflict") return;
      if (code === "unavailable" && pause) return sleep(pause).then(() => this.withdraw(id, later));
      // A cancelled call gets no answer, so only the client's log can tell of it.
      console.error(`Run ${id} was not withdrawn. Cancel it in Belay. ${messageOf(error)}`);
    }
  }
}

export function howToFollow(id: number): string {
  return `Call get_result with runId ${id}. Do not submit it again.`;
}
