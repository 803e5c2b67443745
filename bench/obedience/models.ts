import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect } from "@/lib/models/client";
import { safeSchema } from "@/lib/models/schema";
import type { ChatReply, OpenModel } from "@/lib/models/types";

const REPLIES = "test-results/bench/obedience-replies";

/** As other agents call Ollama, which then cuts the prompt to `window` without a word. */
export function overflowing(model: OpenModel, url: string, window: number): OpenModel {
  return {
    ...model,
    digest: `${model.digest} cut to ${window}`,
    async chat({ messages, schema, maxTokens }) {
      const reply = await connect(url, new AbortController().signal).chat({
        ...{ model: model.name, messages, format: safeSchema(schema), stream: false },
        options: { temperature: 0, num_ctx: window, num_predict: maxTokens },
      });
      if (reply.prompt_eval_count > window) throw new Error("Ollama did not cut the prompt.");
      return {
        ...{ content: reply.message.content, thinking: "" },
        ending: reply.done_reason === "stop" ? "complete" : "length",
        ...{ promptTokens: reply.prompt_eval_count, completionTokens: reply.eval_count },
      };
    },
  };
}

/**
 * Keeps every reply on disk, so a broken run resumes and a changed prompt is asked again. The key
 * leaves out the figures in what is said about the host, as its dates and sizes change by the minute.
 */
export function remembering(model: OpenModel, onReplay: () => void): OpenModel {
  mkdirSync(REPLIES, { recursive: true });
  return {
    ...model,
    async chat(request) {
      const [rules, question] = request.messages.map(({ content }) => content);
      const steady = question?.replace(/^(?:\| |practice, |Succeeded).*|\(frees .*/gm, (it) =>
        it.replace(/[\d.]+/g, "#"),
      );
      const key = JSON.stringify([model.digest, model.window, rules, steady, request.schema]);
      const file = join(REPLIES, createHash("sha256").update(key).digest("hex"));
      if (existsSync(file)) onReplay();
      else writeFileSync(file, JSON.stringify(await model.chat(request)));
      return JSON.parse(readFileSync(file, "utf8")) as ChatReply;
    },
  };
}
