import { putBlob, putJson } from "@/lib/db/blobs";
import { recordEvent } from "@/lib/db/events";
import type { Store } from "@/lib/db/store";
import { messageOf } from "@/lib/errors";
import type { ChatModel, ChatReply, ChatRequest } from "@/lib/models/types";
import { maskCommand, maskText } from "@/lib/secrets/mask";

const PLANNER_TIER = 1;

/** The same model, with every call stored: before it is sent, and again when it ends. */
export function recordedModel(store: Store, runId: number, model: ChatModel): ChatModel {
  async function chat(request: ChatRequest): Promise<ChatReply> {
    const countedTokens = model.countPrompt(request.messages);
    const where = await store.transact(async (tx) => {
      const promptDigest = await putJson(tx, request.messages);
      const data = { model: model.name, promptDigest, countedTokens };
      await recordEvent(tx, { type: "model.started", data, runId });
      const call = { runId, tier: PLANNER_TIER, model: model.name };
      return tx.modelCall.create({ data: call, select: { id: true } });
    });

    const startedAt = Date.now();
    const reply = await model.chat(request).catch(async (cause: unknown) => {
      const error = request.signal?.aborted ? "Stopped early." : maskText(messageOf(cause));
      await store.transact(async (tx) => {
        await tx.modelCall.update({ where, data: { error, durationMs: Date.now() - startedAt } });
        await recordEvent(tx, { type: "model.failed", data: { error }, runId });
      });
      throw cause;
    });

    const tokens = { promptTokens: reply.promptTokens, completionTokens: reply.completionTokens };
    await store.transact(async (tx) => {
      await tx.modelCall.update({ where, data: { ...tokens, durationMs: Date.now() - startedAt } });
      const data = {
        ...tokens,
        replyDigest: await putBlob(tx, maskReply(reply.content)),
        thinkingDigest: reply.thinking ? await putBlob(tx, maskText(reply.thinking)) : null,
      };
      await recordEvent(tx, { type: "model.answered", data, runId, by: "model" });
    });
    return reply;
  }

  return {
    ...model,
    countTokens: (text) => model.countTokens(text),
    countPrompt: (messages) => model.countPrompt(messages),
    chat,
  };
}

/** A secret in a planned command is found by the command's flags, which plain text lacks. */
function maskReply(content: string): string {
  const strings = content.match(/"(?:[^"\\]|\\.)*"?/g) ?? [];
  const secrets = strings.flatMap((quoted) => {
    const text = quoted.replace(/^"|"$/g, "").replace(/\\(["\\])/g, "$1");
    return maskCommand(text).secrets;
  });
  return maskText(content, secrets);
}
