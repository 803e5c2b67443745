import type { Effect, Invocation } from "./effects";
import type { ClusterCalls } from "./kubernetes";
import { enforce, LIMITS, type Limit } from "./limits";

/** All that following one command has turned up. */
export class Trace {
  readonly effects: Effect[] = [];
  readonly invocations: Invocation[] = [];
  /** The scripts and lists that were read, by path. */
  readonly inputs = new Map<string, string>();
  /** Why holes appeared, to explain any unknown effect that they lead to. */
  readonly blindSpots = new Set<string>();
  readonly cluster: ClusterCalls = { changes: [], departures: new Set() };
  /** Where the latest listing looked: the scope of an action that it feeds nothing. */
  lastListed: string[] = [];
  /** How many times the command may have left early, which puts all that follows in doubt. */
  earlyExits = 0;

  private readonly started = process.uptime();
  private readonly spent = new Map<Limit, number>();

  spend(limit: Limit, amount: number = 1): void {
    const total = (this.spent.get(limit) ?? 0) + amount;
    this.spent.set(limit, total);
    enforce(limit, total);
    enforce("seconds", process.uptime() - this.started);
  }

  left(limit: Limit): number {
    const seconds = process.uptime() - this.started;
    return LIMITS[limit].most - (limit === "seconds" ? seconds : (this.spent.get(limit) ?? 0));
  }
}
