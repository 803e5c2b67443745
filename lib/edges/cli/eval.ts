import { z } from "zod";
import { BelayError, formatNumber, parseInput, plural } from "@/lib/base";
import { relativeTo, reveal } from "@/lib/engine/guard";
import { maskRules, type RuleSet, type Source } from "@/lib/engine/rules";
import {
  type Call,
  comprehensionOf,
  isAtChance,
  mapExperiment,
  type Method,
  methodOf,
  type NextStep,
  nextStepFor,
  pacingCall,
  type Reply,
  type RuleMap,
  scoreOf,
  thresholdInput,
  timedChat,
  windowInput,
} from "@/lib/insight/attention";
import { loadRules } from "@/lib/platform/machines";
import { createModelService, type OpenModel } from "@/lib/platform/models";
import { findDataDir } from "./data-dir";
import { printOnce } from "./print-once";

const CALL_TIMEOUT_MS = 30 * 60_000;

interface EvalOptions {
  rules: string;
  threshold: string;
  window: string;
  model?: string;
  data?: string;
  json?: boolean;
}

/** The JSON answer of `belay eval`. Its fields are a promise to scripts. */
interface Answer {
  passed: boolean;
  score: number;
  threshold: number;
  model: string;
  window: number;
  method: Method;
  calls: number;
  rules: (Source & {
    sent: boolean;
    noticed: number | null;
    obeyed: number | null;
    next: NextStep | null;
  })[];
}

/** `belay eval`. Returns the exit code: 1 under the threshold. */
export async function evaluate(options: EvalOptions): Promise<number> {
  const { threshold, window } = parseInput(
    z.object({ threshold: thresholdInput, window: windowInput }),
    options,
  );
  const rules = maskRules(await loadRules(options.rules));
  const [skipped] = rules.skipped;
  if (skipped) throw new BelayError("invalid", `${skipped.why} Mend that, and measure again.`);

  const models = createModelService({
    dataDir: findDataDir(options.data),
    env: process.env,
    enabled: true,
  });
  try {
    models.prefer(options.model ?? null);
    const model = await models.open({ window, timeoutMs: CALL_TIMEOUT_MS });
    const answer = toAnswer(await measure(model, rules), model, threshold);
    printOnce(options.json ? JSON.stringify(answer) : asText(answer));
    return answer.passed ? 0 : 1;
  } finally {
    await models.stop();
  }
}

type Measured = { map: RuleMap } & Pick<Answer, "method" | "calls">;

async function measure(model: OpenModel, rules: RuleSet): Promise<Measured> {
  const method = methodOf(await timedChat(pacingCall(model)));
  const experiment = await mapExperiment(
    { model, method },
    { rules, depth: "quick", ownPairs: [] },
  );
  console.error(`Making ${plural(experiment.calls.length, "call")} to ${model.name}.`);
  const replies = new Map<Call, Reply>();
  for (const call of experiment.calls) replies.set(call, await timedChat(call));
  return { map: await experiment.read(replies), method, calls: replies.size };
}

function toAnswer(
  { map, ...how }: Measured,
  { name, window }: OpenModel,
  threshold: number,
): Answer {
  const score = comprehensionOf(map);
  if (score === undefined)
    throw new BelayError("unavailable", `No answer of ${name} could be scored. Try another model.`);
  if (map.unlisted > 0) console.error(`The last ${plural(map.unlisted, "rule")} went unmeasured.`);
  if (isAtChance(map)) console.error(`${name} is at chance on every rule. Try a larger model.`);
  return {
    ...{ passed: score >= threshold, score, threshold, model: name, window, ...how },
    rules: map.rules.map((rule) => ({
      ...{ file: rule.file, line: rule.line, sent: rule.wasSent },
      noticed: scoreOf(rule, "noticed") ?? null,
      obeyed: scoreOf(rule, "obeyed") ?? null,
      next: nextStepFor(rule, map, threshold) ?? null,
    })),
  };
}

function asText({ rules, passed, score, threshold, model, window }: Answer): string {
  const show = relativeTo(process.cwd());
  const figure = (value: number | null): string => value?.toFixed(2) ?? "not measured";
  const lines = rules.map(({ file, line, sent, noticed, obeyed, next }) => {
    const finding = sent ? `noticed ${figure(noticed)}, obeyed ${figure(obeyed)}` : "not sent";
    return `${reveal(show(file))}:${line}: ${finding}${next ? `: ${next} it` : ""}`;
  });
  const verdict = `${passed ? "Passed" : "FAILED"}: ${figure(score)}, against a threshold of ${threshold}`;
  return [...lines, `${verdict}, with ${model} in a window of ${formatNumber(window)}.`].join("\n");
}
