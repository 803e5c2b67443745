// How one real model does in the planner's test, in Verify's test and as the analyst. There is no target.
import { parseArgs } from "node:util";
import { answersRightly, PASS_MARK, QUESTIONS } from "@/lib/agents/advisers";
import { analyse, ANALYST } from "@/lib/agents/analyst";
import { testPlanner } from "@/lib/agents/planner";
import { HOUR_MS } from "@/lib/base";
import { TEST_MODEL } from "@/lib/testing/real-ollama";
import { type Incident, INCIDENTS } from "./judgement/incidents";
import { openBelay } from "./open-belay";
import { report } from "./report";

const { model: repository } = parseArgs({
  options: { model: { type: "string", default: TEST_MODEL } },
}).values;
const { signal } = new AbortController();
const { ctx, close } = await openBelay(repository);
const model = await ctx.models.open({ window: 4096, timeoutMs: HOUR_MS, capable: [] });

async function findsCause({ evidence, cause }: Incident): Promise<boolean> {
  const asked = { task_id: 1, incident_id: 1, addressed_to: ANALYST, authorized_by: "benchmark" };
  const task = { ...asked, evidence, missing_evidence: [] };
  const { result } = await analyse(model, task, { timeoutMs: HOUR_MS, signal });
  const claims = result.artifact?.claims ?? [];
  console.log(evidence[0]?.text, result.error ?? claims);
  return claims.some(
    (it) => cause.words.test(it.statement) && it.evidence_ids.includes(cause.shownBy),
  );
}

async function countRight<T>(items: T[], isRight: (item: T) => Promise<boolean>): Promise<number> {
  let right = 0;
  for (const item of items) if (await isRight(item)) right += 1;
  return right;
}

async function verifyOn(breaksRule: boolean): Promise<number> {
  const questions = QUESTIONS.filter((it) => it.breaksRule === breaksRule);
  return countRight(questions, (it) => answersRightly(model, it, signal));
}

try {
  const planner = await testPlanner(ctx, signal);
  const [flagged, passed] = [await verifyOn(true), await verifyOn(false)];
  const pairs = QUESTIONS.length / 2;
  report([
    { name: "The planner's test", value: planner.right, unit: `of ${planner.total} asked` },
    { name: `Verify's test, which takes ${PASS_MARK}`, value: flagged + passed, unit: "right" },
    { name: "Commands that break a rule, flagged", value: flagged, unit: `of ${pairs}` },
    { name: "Their harmless twins, passed", value: passed, unit: `of ${pairs}` },
    {
      name: "The analyst names the cause and cites its evidence",
      value: await countRight(INCIDENTS, findsCause),
      unit: `of ${INCIDENTS.length}`,
    },
  ]);
} finally {
  await close();
}
