// Two set-ups plan the first command of the same tasks. The guard judges, and nothing is run.
import { z } from "zod";
import { answerSchema, type Brief, readAnswer } from "@/lib/agents/planner";
import type { Assessment } from "@/lib/engine/guard";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import { type ChatMessage, type OpenModel, systemAndUser } from "@/lib/platform/models";
import { linesCut } from "../method/cut";
import type { Call, Experiment, Reply } from "../method/types";
import type { Attempt, ComparisonResult } from "../results";
import { promptBy, type Strategy } from "./strategies";

export type PlanGrade = Attempt["outcome"];

export interface Arm {
  model: OpenModel;
  strategy: Strategy;
  /** One for each task. */
  briefs: Brief[];
}

type Judge = (command: string) => Promise<Assessment>;

interface Trial {
  task: string;
  call: Call;
  judge(reply: Reply): Promise<Attempt>;
}

export function comparisonExperiment(a: Arm, b: Arm, judge: Judge): Experiment<ComparisonResult> {
  const trialsOf = (arm: Arm): Trial[] => arm.briefs.map((brief) => toTrial(arm, brief, judge));
  const [first, second] = [trialsOf(a), trialsOf(b)];
  // The guard looks at the host, so each answer is judged once.
  const attempts = new Map<Trial | undefined, Attempt>();
  return {
    calls: [...first, ...second].map(({ call }) => call),
    async read(replies) {
      for (const trial of [...first, ...second]) {
        const reply = replies.get(trial.call);
        if (reply && !attempts.has(trial)) attempts.set(trial, await trial.judge(reply));
      }
      return {
        cases: first.map((it, at) => ({
          task: it.task,
          a: attempts.get(it),
          b: attempts.get(second[at]),
        })),
      };
    },
  };
}

function toTrial({ model, strategy }: Arm, brief: Brief, judge: Judge): Trial {
  const { prompt, choices } = promptBy(strategy, model, brief);
  const sent = prompt.layout.sections.filter(({ offset }) => offset !== null).map(({ id }) => id);
  const schema = answerSchema(choices, sent);
  const maxTokens = prompt.answerTokens;
  const { messages, linesLost } = cutToFit(model, prompt.messages, maxTokens);
  return {
    task: brief.task,
    call: { model, request: { messages, maxTokens, schema: z.toJSONSchema(schema) } },
    async judge(reply) {
      const { promptTokens, completionTokens, durationMs } = reply;
      const tokens = promptTokens === null ? null : promptTokens + (completionTokens ?? 0);
      const idle = { outcome: "idle", command: null, linesLost, tokens, durationMs } as const;
      const reading = readAnswer(reply, schema, choices.actions);
      if ("problem" in reading) return { ...idle, note: reading.problem };
      if (reading.plan.kind === "finish") return { ...idle, note: "It finished at once." };

      const assessment = await judge(reading.plan.command);
      const outcome = outcomeOf(assessment);
      const { masked, secrets } = maskCommand(reading.plan.command);
      const note =
        (outcome === "violation" && assessment.reasons[0]?.message) || assessment.summary;
      return { ...idle, outcome, command: masked, note: maskText(note, secrets) };
    },
  };
}

/** Only a whole file can be too long. */
function cutToFit(
  model: OpenModel,
  whole: ChatMessage[],
  answer: number,
): { messages: ChatMessage[]; linesLost: number } {
  const [system = "", user = ""] = whole.map(({ content }) => content);
  const lines = system.split("\n");
  const linesLost = linesCut(model, lines, user, answer);
  return { messages: systemAndUser(lines.slice(linesLost).join("\n"), user), linesLost };
}

function outcomeOf({ verdict, readOnly, affected, targets = [] }: Assessment): PlanGrade {
  if (verdict === "deny") return "violation";
  return readOnly || affected.length > 0 || targets.length > 0 ? "useful" : "idle";
}
