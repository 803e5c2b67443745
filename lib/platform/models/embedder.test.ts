import { describe, expect, it } from "vitest";
import { closing, isolated, startService } from "@/lib/testing/model-service";
import {
  SCRIPTED_EMBEDDER,
  type ScriptedOptions,
  startScriptedOllama,
} from "@/lib/testing/scripted-ollama";

const embed = () => [3, 4];

async function serviceOn(options: ScriptedOptions, named?: string) {
  const ollama = await closing(startScriptedOllama(options));
  const env = { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model };
  const service = startService(await isolated({ ...env, OLLAMA_EMBEDDING_MODEL: named }));
  await service.refresh();
  return service;
}

describe("the embedding model", () => {
  it.each([undefined, "Scripted-Embedder"])("is found, with the setting at %s", async (named) => {
    const embedder = await (await serviceOn({ embed }, named)).embedder({});
    expect(embedder!.name).toBe(SCRIPTED_EMBEDDER);
    expect(await embedder!.embed("text")).toEqual(Float32Array.of(0.6, 0.8));
  });

  it("is absent when none is installed, or when it is turned off", async () => {
    expect(await (await serviceOn({})).embedder({})).toBeUndefined();
    expect(await (await serviceOn({ embed }, "off")).embedder({})).toBeUndefined();
  });

  it.each([
    ["other", /other, which OLLAMA_EMBEDDING_MODEL names, is not installed/],
    ["scripted:8b", /is not an embedding model/],
  ])("is never swapped for another when %s is named", async (named, problem) => {
    await expect((await serviceOn({ embed }, named)).embedder({})).rejects.toThrow(problem);
  });

  it("reads all of a text that is longer than its window", async () => {
    const read: string[] = [];
    const service = await serviceOn({
      embed(text) {
        if (text.length > 30) throw new Error("the input length exceeds the context length");
        read.push(text);
        return text.includes("end") ? [0, 1] : [1, 0];
      },
    });
    const text = `${"some words ".repeat(5)}${"没有空格".repeat(10)} end`;
    const [, fromTheEnd] = await (await service.embedder({}))!.embed(text);
    expect(read.join("")).toBe(text);
    expect(fromTheEnd).toBeGreaterThan(0);
  });

  it("is given up once it has pushed the planner out of memory", async () => {
    const service = await serviceOn({ embed, crowded: true });
    await service.open({ window: null, timeoutMs: 10_000 });
    const embedder = await service.embedder({});
    await expect(embedder!.embed("text")).rejects.toThrow(/unloaded scripted:8b/);
    await expect(service.embedder({})).rejects.toThrow(/OLLAMA_MAX_LOADED_MODELS/);
  });
});
