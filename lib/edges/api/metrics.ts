// Prometheus's text format. Every figure is read from the database, so a restart resets none.
import type { Context } from "@/lib/platform/context";
import { CutKind, RunStatus, Verdict } from "@/lib/platform/db";
import { pausedBy } from "@/lib/team/settings";
import { DOLLAR, viewCaps } from "@/lib/team/spend";

/** Label values come from enums, so none needs escaping. */
type Sample = [labels: string, value: number];

export async function readMetrics(ctx: Context): Promise<string> {
  const { db } = ctx;
  const runs = await db.run.groupBy({ by: "status", _count: true });
  const steps = await db.step.groupBy({ by: "verdict", _count: true });
  const cuts = await db.cutPrompt.groupBy({ by: "kind", _count: true });
  const pending = await db.approval.aggregate({
    where: { status: "pending" },
    _count: true,
    _min: { createdAt: true },
  });
  const calls = await db.modelCall.groupBy({
    by: ["tier", "purpose"],
    _count: true,
    _sum: { promptTokens: true, completionTokens: true },
  });
  const caps = await viewCaps(ctx);
  const waitedMs = Date.now() - (pending._min.createdAt?.getTime() ?? Date.now());
  const ofCalls = (value: (group: (typeof calls)[number]) => number | null): Sample[] =>
    calls.map((it) => [`{tier="${it.tier}",purpose="${it.purpose}"}`, value(it) ?? 0]);
  const ofCaps = (field: "billed" | "limit"): Sample[] =>
    caps.map((it) => [`{cap="${it.cap}"}`, it[field] / DOLLAR]);

  const verdicts = countBy("verdict", Verdict, steps);
  const overflows = countBy("kind", CutKind, cuts);
  const incidents = await db.incident.count({ where: { resolvedAt: null } });
  const isReady = ctx.models.status().state === "ready";
  const callCounts = ofCalls((it) => it._count);
  const tokensRead = ofCalls((it) => it._sum.promptTokens);
  const tokensWritten = ofCalls((it) => it._sum.completionTokens);

  return [
    metric("runs", "Runs, by their status now.", countBy("status", RunStatus, runs)),
    metric("commands", "Commands, by the guard's last verdict.", verdicts),
    metric("approvals_pending", "Commands that wait for a person.", pending._count),
    metric("approval_oldest_seconds", "How long the oldest has waited.", waitedMs / 1000),
    metric("incidents_open", "Unresolved incidents.", incidents),
    metric("paused", "1 while execution is paused.", Number((await pausedBy(db)) !== null)),
    metric("model_ready", "1 while the planner is ready.", Number(isReady)),
    metric("model_calls_total", "Model calls.", callCounts),
    metric("model_prompt_tokens_total", "Tokens read.", tokensRead),
    metric("model_completion_tokens_total", "Tokens written.", tokensWritten),
    metric("month_billed_dollars", "Billed this month, under each cap.", ofCaps("billed")),
    metric("month_cap_dollars", "The monthly caps.", ofCaps("limit")),
    metric("cut_prompts_total", "Other programs' prompts that overflowed.", overflows),
  ].join("");
}

/** With zeros, as an alert cannot see a series rise from nothing. */
function countBy<Label extends string>(
  label: Label,
  values: Record<string, string>,
  groups: NoInfer<Record<Label, string | null> & { _count: number }>[],
): Sample[] {
  return Object.values(values).map((value) => [
    `{${label}="${value}"}`,
    groups.find((group) => group[label] === value)?._count ?? 0,
  ]);
}

function metric(name: string, help: string, samples: Sample[] | number): string {
  const rows: Sample[] = typeof samples === "number" ? [["", samples]] : samples;
  return [
    `# HELP belay_${name} ${help}\n`,
    `# TYPE belay_${name} ${name.endsWith("_total") ? "counter" : "gauge"}\n`,
    ...rows.map(([labels, value]) => `belay_${name}${labels} ${value}\n`),
  ].join("");
}
