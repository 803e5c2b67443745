// Offers the `allow_` statement that would cover a command which people keep approving.
import { isBelayError } from "@/lib/base";
import { NO_INPUTS } from "@/lib/engine/guard";
import { type Constraint, parseRules } from "@/lib/engine/rules";
import { MASK } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import type { Tx } from "@/lib/platform/db";
import { assess, readAssessment, type StoredAssessment } from "@/lib/policy/assessment";
import { rulesInForce } from "@/lib/policy/rulebook";
import { type Actor, hasRole } from "@/lib/team/auth";
import type { StepInRun } from "./run";

const ENOUGH_APPROVALS = 3;
const APPROVALS_SEARCHED = 5000;
const MAX_PATHS = 3;
/** A glob would make a statement wider than its command, and a line break would add another. */
const WIDENS = /[*?[\]\\\n]/;

export interface Allowance {
  key: "allow_run" | "allow_delete";
  /** A whole `belay` block. */
  text: string;
  approvals: number;
}

export async function offerAllowance(
  ctx: Context,
  actor: Actor,
  shown: StepInRun,
): Promise<Allowance | undefined> {
  try {
    return await findAllowance(ctx, actor, shown);
  } catch (error) {
    // A run's page must open while its host is down.
    if (isBelayError(error, "unavailable")) return undefined;
    throw error;
  }
}

async function findAllowance(
  ctx: Context,
  actor: Actor,
  { run: { host, waiver }, step: { command, status } }: StepInRun,
): Promise<Allowance | undefined> {
  if (!hasRole(actor, "admin") || waiver || command.includes(MASK)) return undefined;
  if (host.kind === "external") return undefined;
  if (status !== "awaiting" && status !== "succeeded") return undefined;
  const past = await readLatestApproved(ctx.db, host.id, command);
  if (past.length < ENOUGH_APPROVALS) return undefined;

  const { rules } = await rulesInForce(ctx, host);
  const today = await assess(ctx, host, rules, command);
  const seen = [today, ...past];
  if (today.verdict !== "ask" || !seen.every(isFullyKnown)) return undefined;

  // `allow_run` holds in any folder, which is too wide for a command that destroys files.
  const destroys = seen.some(({ labels }) => labels.includes("data-loss"));
  const key = destroys ? "allow_delete" : "allow_run";
  const paths = past.flatMap(({ affected }) => affected.map(({ path }) => path));
  const values = destroys ? [...new Set(paths)] : [command];
  if (values.length > MAX_PATHS || values.some((it) => WIDENS.test(it))) return undefined;

  const text = ["```belay", ...values.map((value) => `- ${key}: ${value}`), "```"].join("\n");
  const added = readBack(text, rules.root);
  if (!values.every((value, index) => valueOf(added[index]) === value)) return undefined;
  const constraints = [...rules.constraints, ...added];
  const { verdict } = await assess(ctx, host, { ...rules, constraints }, command);
  return verdict === "allow" ? { key, text, approvals: past.length } : undefined;
}

/** What was shown the last few times that people decided, if each time it was a plain yes. */
async function readLatestApproved(
  db: Tx,
  hostId: number,
  command: string,
): Promise<StoredAssessment[]> {
  const newest = await db.approval.findFirst({ orderBy: { id: "desc" }, select: { id: true } });
  const id = { gt: (newest?.id ?? 0) - APPROVALS_SEARCHED };
  const latest = await db.approval.findMany({
    where: { id, status: { in: ["used", "rejected"] }, step: { command, run: { hostId } } },
    orderBy: { id: "desc" },
    take: ENOUGH_APPROVALS,
    include: { step: { select: { status: true, run: { select: { waiver: true } } } } },
  });
  const plain = latest.filter(
    ({ step, breakGlassReason }) =>
      step.status === "succeeded" && !step.run.waiver && !breakGlassReason,
  );
  return Promise.all(plain.map((it) => readAssessment(db, it.assessmentDigest)));
}

/** A script or a cluster context can change under a statement that allows it. */
function isFullyKnown(found: Pick<StoredAssessment, "exact" | "labels" | "inputsDigest">): boolean {
  const isOpaque = found.labels.some((label) => label === "unknown" || label === "secret");
  return found.exact && !isOpaque && found.inputsDigest === NO_INPUTS;
}

function readBack(text: string, file: string): Constraint[] {
  try {
    return parseRules(text, file).constraints;
  } catch (error) {
    if (isBelayError(error, "invalid")) return [];
    throw error;
  }
}

function valueOf(constraint?: Constraint): string | undefined {
  if (constraint?.kind === "allow_run") return constraint.command;
  return constraint?.kind === "allow_delete" ? constraint.path : undefined;
}
