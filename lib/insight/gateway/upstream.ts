// One request's dealings with the configured Ollama.
import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { canonical, HttpError, type ModelInfo, request, send } from "@/lib/platform/models";
import type { Prompt } from "./prompt";

/** The words of Ollama before 0.30, and from then on. */
export const OVERFLOW = /input length exceeds the context length|exceed_context_size_error/;

export class Upstream {
  constructor(
    private readonly url: string,
    private readonly signal: AbortSignal,
  ) {}

  /** No header of the client's goes along, so neither does its key. */
  pass(method: string, path: string, body?: string): Promise<IncomingMessage> {
    const headers = { "content-type": "application/json" };
    return request(this.url + path, { method, headers, body, signal: this.signal });
  }

  /** The text that the model would get, before Ollama cuts tokens from it. */
  async render({ path, body }: Prompt, dropsMessages: boolean): Promise<string> {
    if (body.raw) return String(body.prompt);
    const reply = await this.ask<{ _debug_info?: { rendered_template?: string } }>(path, {
      ...briefly(body),
      truncate: dropsMessages,
      _debug_render_only: true,
    });
    return reply._debug_info?.rendered_template ?? "";
  }

  /** Asks for one token. What Ollama reads for that stays in its cache for the real request. */
  async overflows({ path, body }: Prompt): Promise<boolean> {
    try {
      await this.ask(path, { ...briefly(body), truncate: false });
      return false;
    } catch (error) {
      if (error instanceof HttpError && OVERFLOW.test(error.message)) return true;
      throw error;
    }
  }

  /** Undefined for a model that is not in memory. */
  async findWindow(model: string): Promise<number | undefined> {
    type Row = { name: string; context_length: number };
    const { models } = await this.ask<{ models: Row[] }>("/api/ps");
    const named = models.find(({ name }) => canonical(name) === canonical(model));
    if (named) return named.context_length;
    // Models with the same weights share one copy in memory, listed under the first one's name.
    const weights = await this.findWeights(model);
    for (const { name, context_length: window } of weights ? models : [])
      if ((await this.findWeights(name)) === weights) return window;
    return undefined;
  }

  async describe(model: string): Promise<{ info: ModelInfo; parameters: string; version: string }> {
    type Shown = { model_info?: ModelInfo; parameters?: string };
    const shown = await this.ask<Shown>("/api/show", { model, verbose: true });
    const { version } = await this.ask<{ version: string }>("/api/version");
    return { info: shown.model_info ?? {}, parameters: shown.parameters ?? "", version };
  }

  /** The OpenAI-style routes take no window, so it takes a second name for the same weights. */
  async aliasWithWindow(model: string, window: number): Promise<string> {
    const alias = `${canonical(model)}-belay-${window}`;
    const parameters = { num_ctx: window };
    await this.ask("/api/create", { model: alias, from: model, parameters, stream: false });
    return alias;
  }

  private async findWeights(model: string): Promise<string | undefined> {
    const { modelfile = "" } = await this.ask<{ modelfile?: string }>("/api/show", { model });
    return /^FROM (.+)/m.exec(modelfile)?.[1];
  }

  private async ask<Reply>(path: string, body?: object): Promise<Reply> {
    const call = { method: body ? "POST" : "GET", body: body && JSON.stringify(body) };
    return (await json(await send(this.url + path, { ...call, signal: this.signal }))) as Reply;
  }
}

/** The model stays loaded, or its window could not be read afterwards. */
function briefly(body: Prompt["body"]): object {
  const options = { ...body.options, num_predict: 1 };
  return { ...body, options, stream: false, keep_alive: body.keep_alive || undefined };
}
