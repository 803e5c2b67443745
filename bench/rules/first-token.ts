import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { z } from "zod";
import {
  answerSchema,
  type Brief,
  buildPrompt,
  oneStepPlanner,
  describeQuestion,
  describeState,
  INSTRUCTIONS,
  stablePrefix,
} from "@/lib/agents/planner";
import { openContext } from "@/lib/edges/server";
import type { Context } from "@/lib/platform/context";
import { type ChatMessage, connectOllama, type OpenModel } from "@/lib/platform/models";
import { getPracticeHost } from "@/lib/policy/hosts";
import { chooseRules, openEmbedder, rulesInForce, vectorOf } from "@/lib/policy/rulebook";
import { startRealOllama } from "@/lib/testing/real-ollama";
import { type Figure, timed } from "../report";

/** Room for the whole file. Packing then leaves nothing out, and saves no time. */
const WINDOW = 8192;
/** Too small for the file, so packing keeps what the task needs most. */
const SMALL_WINDOW = 2048;
const TIMEOUT_MS = 600_000;
const TASKS = ["show recent errors in the app log", "delete old backups to free up disk space"];

interface Rig {
  ctx: Context;
  model: OpenModel;
  small: OpenModel;
  /** Leaves the model loaded, with nothing in its prefix cache and the task new to Belay. */
  makeCold(model: OpenModel): Promise<void>;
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
    const small = await ctx.models.open({ window: SMALL_WINDOW, timeoutMs: TIMEOUT_MS });
    console.log(`With ${model.name}:`);
    const ofSections = await embedSections(ctx);
    const makeCold = (it: OpenModel): Promise<void> => {
      const { choices, vectors } = ctx.loading;
      choices.clear();
      for (const key of [...vectors.keys()]) if (!ofSections.has(key)) vectors.delete(key);
      return reload(ollama.url, it);
    };
    for (const task of TASKS) yield await compare({ ctx, model, small, makeCold }, task);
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
async function reload(url: string, { name, window }: OpenModel): Promise<void> {
  const ollama = connectOllama(url, AbortSignal.timeout(TIMEOUT_MS));
  await ollama.chat({ model: name, messages: [], keep_alive: 0 });
  while ((await ollama.ps()).models.some((it) => it.name === name)) await setTimeout(50);
  const load = { model: name, messages: [], shift: false, options: { num_ctx: window } };
  await ollama.chat(load);
}

async function compare({ ctx, model, small, makeCold }: Rig, task: string): Promise<Figure[]> {
  const host = await getPracticeHost(ctx.db);
  const { rules } = await rulesInForce(ctx, host);
  const chosen = await chooseRules(ctx, rules, task);
  const brief = await oneStepPlanner(ctx).brief(ctx, { task, host, rules, history: [] }, chosen);

  const tags = rules.sections.map(({ tag }) => tag);
  const schema = z.toJSONSchema(answerSchema(brief, tags));
  const ask = (it: OpenModel, messages: ChatMessage[]): Promise<unknown> =>
    it.chat({ messages, schema, maxTokens: 1 });
  const seconds = async (work: () => unknown): Promise<number> => (await timed(work)) / 1000;

  async function timePacked(it: OpenModel, target?: number): Promise<Omit<Figure, "unit">[]> {
    // Embedding, choosing and packing count towards its time.
    const askPacked = async (): Promise<unknown> => {
      const { selection } = await chooseRules(ctx, rules, task);
      return ask(it, buildPrompt(it, { ...brief, selection }).messages);
    };
    await makeCold(it);
    const cold = await seconds(askPacked);
    const again = await seconds(askPacked);
    await makeCold(it);
    await it.sendAhead(stablePrefix(it, brief.rules));
    const ahead = await seconds(askPacked);

    const { messages, layout } = buildPrompt(it, brief);
    const cut = `${layout.sections.filter(({ why }) => why === "did_not_fit").length} of ${layout.sections.length}`;
    const name = `packed for a window of ${it.window}`;
    const size = `${it.countPrompt(messages)} tokens, ${cut} sections cut`;
    return [
      { name: `${name} (${size}), cold`, value: cold, target },
      { name: `${name}, its start sent ahead`, value: ahead },
      { name: `${name}, asked again`, value: again },
    ];
  }

  const whole = wholeFile(brief);
  await makeCold(model);
  const wholeCold = await seconds(() => ask(model, whole));
  await model.sendAhead(whole.slice(0, 1));
  const wholeAhead = await seconds(() => ask(model, whole));
  const figures = [
    { name: `whole file (${model.countPrompt(whole)} tokens), cold`, value: wholeCold },
    { name: "whole file, sent ahead", value: wholeAhead },
    ...(await timePacked(model)),
    ...(await timePacked(small, wholeCold / 2)),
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
    { role: "user", content: `${describeState(brief)}\n\n${describeQuestion(brief)}` },
  ];
}
