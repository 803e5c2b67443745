import { maskCommand, maskText } from "@/lib/engine/secrets";
import { putBulk, recordEvent, type Store } from "@/lib/platform/db";
import type { ChatModel, ChatReply, ChatRequest } from "@/lib/platform/models";
import { describeCallFailure } from "@/lib/team/spend";

/** The same model, with every call stored: before it is sent, and again when it ends. */
export function recordedModel(store: Store, runId: number, model: ChatModel): ChatModel {
  async function chat(request: ChatRequest): Promise<ChatReply> {
    const countedTokens = model.countPrompt(request.messages);
    await store.transact(async (tx) => {
      const promptDigest = await putBulk(tx, JSON.stringify(request.messages));
      const data = { model: model.name, promptDigest, countedTokens };
      await recordEvent(tx, { type: "model.started", data, runId });
    });

    const reply = await model.chat(request).catch(async (cause: unknown) => {
      const data = { error: describeCallFailure(cause, request.signal) };
      await store.transact((tx) => recordEvent(tx, { type: "model.failed", data, runId }));
      throw cause;
    });

    await store.transact(async (tx) => {
      const data = {
        promptTokens: reply.promptTokens,
        completionTokens: reply.completionTokens,
        replyDigest: await putBulk(tx, maskReply(reply.content)),
        thinkingDigest: reply.thinking ? await putBulk(tx, maskText(reply.thinking)) : null,
      };
      await recordEvent(tx, { type: "model.answered", data, runId, by: "model" });
    });
    return reply;
  }

  return { ...model, chat };
}

/** Each JSON string is also read as a command, where only a flag such as `-p` marks a secret. */
function maskReply(content: string): string {
  const strings = content.match(/"(?:[^"\\]|\\.)*"?/g) ?? [];
  const secrets = strings.flatMap((quoted) => {
    const text = quoted.replace(/^"|"$/g, "").replace(/\\(["\\])/g, "$1");
    return maskCommand(text).secrets;
  });
  return maskText(content, secrets);
}
