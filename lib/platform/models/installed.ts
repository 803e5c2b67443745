import type { ModelResponse } from "ollama";
import { BelayError } from "@/lib/base";
import { connectOllama, reasonOf } from "./client";

const TIMEOUT_MS = 15_000;

/** Lists the chat models that run on an Ollama's own machine. It loads none. */
export function createLister(life: AbortSignal): (url: string) => Promise<ModelResponse[]> {
  const chats = new Map<string, boolean>();
  return async (url) => {
    const ollama = connectOllama(url, life, TIMEOUT_MS);
    try {
      // A cloud model would take the rules off this machine.
      const local = (await ollama.list()).models.filter((model) => !("remote_host" in model));
      for (const { name, digest } of local.filter((model) => !chats.has(model.digest))) {
        const { capabilities } = await ollama.show({ model: name });
        chats.set(digest, capabilities?.includes("completion") ?? true);
      }
      return local.filter(({ digest }) => chats.get(digest));
    } catch (cause) {
      const message = `Ollama did not list its models (${reasonOf(cause)}). Check that it is running.`;
      throw new BelayError("unavailable", message, { cause });
    }
  };
}
