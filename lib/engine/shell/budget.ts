import { LIMITS, type Limit } from "./limits";

/** Past one of these, loops and calls can no longer be followed in full. */
const ENDS_REPEATS: Limit[] = ["steps", "seconds", "nesting", "expansion"];
/** The steps that each new part of the command gets past a limit: at first, and at the least. */
const ALLOWANCE = { first: 200, least: 10 };
/** How many scripts one part of the command may open past a limit. */
const SCRIPTS_PER_PART = 20;
/** How many loops may pick further rounds past a limit. */
const LOOPS_WITH_EXTRA_ROUNDS = 50;
const STEPS_BETWEEN_PAUSES = 200;
const DEEPEST = LIMITS.nesting.most * 10;
const LAST_SECOND = LIMITS.seconds.most * 2;

/**
 * What following a command has cost. Passing a limit does not end the walk, as what comes later may
 * break a rule. It cuts repeats short, and each part that has not been seen yet is still followed.
 */
export class Budget {
  readonly passed = new Set<Limit>();
  /** Whether repeats are being cut short. */
  isSpent = false;
  /** Whether some of the command's text was never followed at all. */
  hasSkippedText = false;

  private readonly started = process.uptime();
  private readonly spent = new Map<Limit, number>();
  private readonly seen = new Set<object | string>();
  private allowance = 0;
  private scriptsLeft = SCRIPTS_PER_PART;
  private loopsLeft = LOOPS_WITH_EXTRA_ROUNDS;

  /** Returns whether the total is still within the limit. */
  spend(limit: Limit, amount: number = 1): boolean {
    const total = (this.spent.get(limit) ?? 0) + amount;
    this.spent.set(limit, total);
    if (this.left("seconds") < 0) this.pass("seconds");
    if (total > LIMITS[limit].most) this.pass(limit);
    return total <= LIMITS[limit].most;
  }

  left(limit: Limit): number {
    const seconds = process.uptime() - this.started;
    return LIMITS[limit].most - (limit === "seconds" ? seconds : (this.spent.get(limit) ?? 0));
  }

  pass(limit: Limit): void {
    this.passed.add(limit);
    this.isSpent ||= ENDS_REPEATS.includes(limit);
  }

  /** Whether to follow one more call of a program. */
  admitsCall(depth: number): boolean {
    this.spend("steps");
    if (depth > LIMITS.nesting.most) this.pass("nesting");
    return !this.isSpent || (this.allowance-- > 0 && depth < DEEPEST && !this.isOutOfTime());
  }

  /** Whether to follow a node of the syntax tree. `isLate`: its script was opened past a limit. */
  admitsPart(node: object, depth: number, isLate: boolean): boolean {
    const isNew = !this.seen.has(node);
    if (isNew) {
      this.seen.add(node);
      this.renew();
      if (!isLate) this.scriptsLeft = SCRIPTS_PER_PART;
    }
    const isAdmitted = this.admitsCall(depth);
    this.hasSkippedText ||= isNew && !isAdmitted;
    return isAdmitted;
  }

  /** Whether to follow the text of a script, `eval` or `sh -c`. */
  admitsScript(text: string): boolean {
    const isNew = !this.seen.has(text);
    this.seen.add(text);
    if (!this.isSpent || this.scriptsLeft-- > 0) return true;
    this.hasSkippedText ||= isNew;
    return false;
  }

  /** Whether a server should get to its other requests before the next step. */
  get isDueToPause(): boolean {
    return this.left("steps") % STEPS_BETWEEN_PAUSES === 0;
  }

  /** Whether a loop may go round once more. */
  get mayRepeat(): boolean {
    return !this.isSpent || this.allowance > 0;
  }

  admitsExtraRounds(): boolean {
    return this.loopsLeft-- > 0;
  }

  /** Gives a fresh allowance, for something that has not been followed yet. */
  renew(): void {
    const hasReserve = this.left("steps") > -LIMITS.steps.most;
    this.allowance = hasReserve ? ALLOWANCE.first : ALLOWANCE.least;
  }

  private isOutOfTime(): boolean {
    return process.uptime() - this.started > LAST_SECOND;
  }
}
