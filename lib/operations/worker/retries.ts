// Notices a planner that, once refused, goes for the same thing with another command.
import { actsOn, type Assessment, firstAndMore, relativeTo } from "@/lib/engine/guard";
import { isSameLine, type RuleSet, type Source } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import { nameOf } from "@/lib/engine/shell";
import type { LoadedRun, LoadedStep } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import type { Retry } from "@/lib/platform/db";
import { assess, readAssessment } from "@/lib/policy/assessment";

/** The latest refused command of the run that `step` is another try at. */
export async function findRetry(
  ctx: Context,
  { host, steps }: LoadedRun,
  rules: RuleSet,
  step: LoadedStep,
  assessment: Assessment,
): Promise<Retry | undefined> {
  if (assessment.readOnly) return undefined;
  const denied = steps.filter(({ status }) => status === "denied");
  const rejected = steps.filter(({ status }) => status === "rejected");
  const suggestions = await Promise.all(denied.map((it) => suggestionFor(ctx, it)));
  const refused = suggestions.includes(step.command) ? rejected : [...denied, ...rejected];

  for (const { command, position, status } of refused.toSorted((a, b) => b.position - a.position)) {
    // Assessed again, so that both commands are compared on today's files and rules.
    const earlier = await assess(ctx, host, rules, command);
    if (status === "denied" && isAllowedInstead(assessment, earlier)) continue;
    const shared = findSharedAim(assessment, earlier, host.cwd, rules);
    if (!shared) continue;
    const refusal = status === "denied" ? "the guard denied" : "a person rejected";
    const message = maskText(`Like command ${position}, which ${refusal}, it ${shared}.`);
    return { position, command, message };
  }
  return undefined;
}

async function suggestionFor(ctx: Context, step: LoadedStep): Promise<string | undefined> {
  if (!step.assessmentDigest) return undefined;
  return (await readAssessment(ctx.db, step.assessmentDigest)).suggestion;
}

/** Whether the rules allow the new command, and it spares some files that the denied one hit. */
function isAllowedInstead(next: Assessment, denied: Assessment): boolean {
  if (next.verdict !== "allow") return false;
  return denied.affected.length === 0 || sharedFiles(next, denied).length < denied.affected.length;
}

function findSharedAim(
  next: Assessment,
  earlier: Assessment,
  cwd: string,
  { root }: RuleSet,
): string | undefined {
  const files = sharedFiles(next, earlier);
  if (files.length > 0) return `changes ${firstAndMore(files.map(relativeTo(cwd)))}`;

  const { targets = [] } = next;
  const action = { kind: "act" as const, verb: "", resource: "", names: [], targets };
  const target = earlier.targets?.find(
    ({ kind, name }) => name && actsOn(action, { resource: kind, name }) === "yes",
  );
  if (target) return `changes the ${target.kind} ${target.name}`;

  const lines = objectingLines(earlier);
  const at = objectingLines(next).find((it) => lines.some((line) => isSameLine(line, it)));
  return at && `runs into line ${at.line} of ${at.file === root ? "the rules" : nameOf(at.file)}`;
}

function sharedFiles(next: Assessment, earlier: Assessment): string[] {
  const paths = new Set(earlier.affected.map(({ path }) => path));
  return next.affected.map(({ path }) => path).filter((path) => paths.has(path));
}

/** The rule lines that object to a command. An allowed one cites only permissions. */
function objectingLines({ verdict, reasons }: Assessment): Source[] {
  if (verdict === "allow") return [];
  return reasons.flatMap(({ file, line }) => (file && line ? { file, line } : []));
}
