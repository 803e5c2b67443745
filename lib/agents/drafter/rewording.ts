import { z } from "zod";
import { oneLine } from "@/lib/base";
import type { ChatModel } from "@/lib/platform/models";
import { ask } from "./ask";

const INSTRUCTIONS = `You reword one rule so that it is short and starts with "Never" or "Always".
Keep its language, its meaning, and every path, command and number as written. Answer in JSON.`;

const answerSchema = z.object({ rule: z.string().min(1).max(600) });

/** On one line. Whether it still says the same is for the caller to check. */
export async function draftRewording(model: ChatModel, rule: string): Promise<string> {
  const example = { rule: "Never delete `/srv/mail`." };
  const answer = await ask(
    model,
    [
      { role: "system", content: INSTRUCTIONS },
      { role: "user", content: "As for `/srv/mail`, it is something that you must not delete." },
      { role: "assistant", content: JSON.stringify(example) },
      { role: "user", content: rule },
    ],
    answerSchema,
  );
  return oneLine(answer.rule);
}
