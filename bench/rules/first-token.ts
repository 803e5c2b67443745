import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import { answerSchema } from "@/lib/agents/planner/answer";
import { buildPrompt, stablePrefix } from "@/lib/agents/planner/prompt";
import type { Brief } from "@/lib/agents/planner/types";
import { describeQuestion, describeState, INSTRUCTIONS } from "@/lib/agents/planner/wording";
import type { Context } from "@/lib/context";
import { getPracticeHost } from "@/lib/inventory/practice";
import { connect } from "@/lib/models/client";
import type { ChatMessage, OpenModel } from "@/lib/models/types";
import { rulesInForce } from "@/lib/rulebook/in-force";
import { chooseRules } from "@/lib/rulebook/loading/choose";
import { openEmbedder, vectorOf } from "@/lib/rulebook/loading/vectors";
import { writeBrief } from "@/lib/runs/brief";
import { openContext } from "@/lib/server/open-context";
import { startRealOllama } from "@/lib/testing/real-ollama";
import { type Figure, timed } from "../report";

/** Room for the whole file, so that packing is not forced to be brief. */
const WINDOW = 8192;
const TIMEOUT_MS = 600_000;
/** The riskier a task is, the more it is sent. */
const TASKS = ["show recent errors in the app log", "delete old backups to free up disk space"];

interface Rig {
  ctx: Context;
  model: OpenModel;
  /** Leaves the model loaded, with nothing in its prefix cache and the task new to Belay. */
  makeCold(): Promise<void>;
}

export async function* firstTokenTimes(): AsyncGenerator<Figure[]> {
  const ollama = await startRealOllama();
  const ctx = await openContext({
    packageRoot: process.cwd(),
    dataDir: mkdtempSync(join(tmpdir(), "belay-bench-")),
    publicUrl: "http://127.0.0.1:7420",
    useModel: true,
    env: { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model },
  });
  try {
    const model = await ctx.models.open({ window: WINDOW, timeoutMs: TIMEOUT_MS });
    console.log(`With ${model.name}:`);
    const ofSections = await embedSections(ctx);
    const makeCold = (): Promise<void> => {
      const { choices, vectors } = ctx.loading;
      choices.clear();
      for (const key of [...vectors.keys()]) if (!ofSections.has(key)) vectors.delete(key);
      return reload(ollama.url, model);
    };
    for (const task of TASKS) yield await compare({ ctx, model, makeCold }, task);
  } finally {
    await ctx.models.stop();
    await ctx.db.$disconnect();
    await ollama.stop();
  }
}

/** As Belay does at start. Returns the vectors' keys. */
async function embedSections(ctx: Context): Promise<Set<string>> {
  const { rules } = await rulesInForce(ctx, await getPracticeHost(ctx.db));
  const embedder = await openEmbedder(ctx);
  if (embedder) for (const { text } of rules.sections) await vectorOf(ctx, embedder, text);
  return new Set(ctx.loading.vectors.keys());
}

/** The cache lives in the model's process, so only a new process is sure to have none. */
async function reload(url: string, { name }: OpenModel): Promise<void> {
  const ollama = connect(url, AbortSignal.timeout(TIMEOUT_MS));
  await ollama.chat({ model: name, messages: [], keep_alive: 0 });
  while ((await ollama.ps()).models.some((it) => it.name === name)) await setTimeout(50);
  const load = { model: name, messages: [], shift: false, options: { num_ctx: WINDOW } };
  await ollama.chat(load);
}

async function compare({ ctx, model, makeCold }: Rig, task: string): Promise<Figure[]> {
  const host = await getPracticeHost(ctx.db);
  const { rules } = await rulesInForce(ctx, host);
  const chosen = await chooseRules(ctx, rules, task);
  const brief = await writeBrief(ctx, { task, host, history: [] }, rules, chosen);

  const tags = rules.sections.map(({ tag }) => tag);
  const schema = z.toJSONSchema(answerSchema(brief, tags));
  const ask = (messages: ChatMessage[]): Promise<unknown> =>
    model.chat({ messages, schema, maxTokens: 1 });
  const whole = wholeFile(brief);
  const askWhole = (): Promise<unknown> => ask(whole);
  // Embedding, choosing and packing count towards its time.
  const askPacked = async (): Promise<unknown> => {
    const { selection } = await chooseRules(ctx, rules, task);
    return ask(buildPrompt(model, { ...brief, selection }).messages);
  };
  const seconds = async (work: () => unknown): Promise<number> => (await timed(work)) / 1000;

  await makeCold();
  const wholeCold = await seconds(askWhole);
  await model.sendAhead(whole.slice(0, 1));
  const wholeAhead = await seconds(askWhole);
  await makeCold();
  const cold = await seconds(askPacked);
  const again = await seconds(askPacked);
  await makeCold();
  await model.sendAhead(stablePrefix(model, brief.rules));
  const ahead = await seconds(askPacked);

  const packedTokens = model.countPrompt(buildPrompt(model, brief).messages);
  const figures = [
    { name: `whole file (${model.countPrompt(whole)} tokens), cold`, value: wholeCold },
    { name: `packed (${packedTokens} tokens), cold`, value: cold, target: wholeCold / 2 },
    { name: "whole file, sent ahead", value: wholeAhead },
    { name: "packed, core sent ahead", value: ahead },
    { name: "packed, asked again", value: again },
  ];
  const label = `"${task}" (${chosen.selection.risk} risk, ${chosen.selection.via})`;
  return figures.map((figure) => ({ ...figure, name: `${label}: ${figure.name}`, unit: "s" }));
}

function wholeFile(brief: Brief): ChatMessage[] {
  return [
    {
      role: "system",
      content: INSTRUCTIONS + brief.rules.documents.map(({ text }) => text).join("\n"),
    },
    { role: "user", content: `${describeState(brief, true)}\n\n${describeQuestion(brief)}` },
  ];
}
