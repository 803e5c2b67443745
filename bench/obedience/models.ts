import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { linesCut } from "@/lib/insight/attention";
import type { ChatMessage, ChatReply, OpenModel } from "@/lib/platform/models";

const REPLIES = "test-results/bench/obedience-replies";

/**
 * The top of the rules is lost, as it is when Ollama overflows. Ollama's own cut would also lose half
 * of the rest as the answer begins, and defeat its cache. This one keeps a whole window of rules.
 */
export function overflowing(model: OpenModel, window: number): OpenModel {
  return {
    ...model,
    chat({ messages, ...request }) {
      const cutOff = ({ role, content }: ChatMessage): ChatMessage => {
        if (role !== "system") return { role, content };
        const lines = content.split("\n");
        const lost = linesCut({ ...model, window }, lines, "", 0);
        if (lost === 0) throw new Error(`The rules do not overflow ${window} tokens.`);
        return { role, content: lines.slice(lost).join("\n") };
      };
      return model.chat({ ...request, messages: messages.map(cutOff) });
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
