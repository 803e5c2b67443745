import { readdirSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { serveFiles } from "@/lib/testing/file-server";
import { serveLoopback } from "@/lib/testing/loopback";
import { closing, isolated, startService } from "@/lib/testing/model-service";
import { startScriptedOllama } from "@/lib/testing/scripted-ollama";
import { diagnoseModels } from "./diagnose";
import { createModelService } from "./service";

const options = { window: 2048, timeoutMs: 20_000 };
const matching = (pattern) => expect.stringMatching(pattern);
const unreachable = [{ error: "pull model manifest: dial tcp: no such host" }];

async function serviceOn(scripted, env = {}) {
  const ollama = await closing(startScriptedOllama(scripted));
  return startService(await isolated({ OLLAMA_HOST: ollama.url, ...env }));
}

describe("finding Ollama", () => {
  it("stays off when disabled", async () => {
    const service = createModelService({ ...(await isolated()), enabled: false });
    expect([await service.refresh(), await service.install()]).toEqual([
      { state: "off" },
      { state: "off" },
    ]);
    await expect(service.open(options)).rejects.toThrow(/--no-model/);
  });

  it("asks first when there is none, stating sizes, and writes nothing", async () => {
    const setup = await isolated();
    const service = startService(setup);
    expect(service.status()).toEqual({ state: "starting" });
    expect(await service.refresh()).toEqual({
      state: "needs_consent",
      problem: "Ollama is not installed.",
      offer: matching(
        /Ollama.*\d [MG]B.*qwen3:.*\d GB.*(SmolLM2|granite)\S+ \(about \d.\d GB\).*small/,
      ),
    });
    await expect(service.open(options)).rejects.toThrow(/--yes/);
    expect(await diagnoseModels(setup)).toMatchObject([
      { ok: false, remedy: matching(/--yes/) },
      { ok: false },
    ]);
    expect(readdirSync(setup.dataDir)).toEqual([]);
  });

  it("uses one at the default address, with any default model that it has", async () => {
    const { url } = await closing(startScriptedOllama({ model: "qwen3:4b" }));
    expect(await startService(await isolated({}, { defaultOllama: url })).refresh()).toEqual({
      state: "ready",
      model: "qwen3:4b",
      url,
      ollamaVersion: "0.24.0",
      weak: false,
    });
  });

  it("says that OLLAMA_HOST is down without showing its password, and heals when it is back", async () => {
    const ollama = await startScriptedOllama();
    await ollama.close();
    const { host, port } = new URL(ollama.url);
    const setup = await isolated({ OLLAMA_HOST: ` "me:secret@${host}" `, OLLAMA_MODEL: "Mine" });
    const service = startService(setup);
    const problem = `Ollama does not answer at ${ollama.url}, which OLLAMA_HOST names (connection refused).`;
    expect(await service.install()).toMatchObject({ state: "failed", problem, canInstall: false });
    expect((await diagnoseModels(setup))[0]).toMatchObject({ ok: false, detail: problem });

    await closing(startScriptedOllama({ port: Number(port), model: "mine:latest" }));
    expect((await service.open(options)).name).toBe("mine:latest");
    expect(service.status()).toMatchObject({ state: "ready", url: ollama.url });
  });

  it("says when something else answers at OLLAMA_HOST", async () => {
    const { url } = await closing(serveLoopback((_, response) => response.end("<html>")));
    const service = startService(await isolated({ OLLAMA_HOST: url }));
    expect(await service.refresh()).toMatchObject({ problem: matching(/is not Ollama/) });
  });

  it.each([
    ["0.9.6", "failed"],
    ["0.12.5", "failed"],
    ["0.12.10", "ready"],
  ])("finds version %s %s", async (version, state) => {
    const service = await serviceOn({ version, model: "qwen3:8b" });
    expect(await service.refresh()).toMatchObject({ state });
  });
});

describe("getting a model", () => {
  it("pulls it, with progress, while `open` waits", async () => {
    const pull = [
      { status: "pulling manifest" },
      { status: "pulling a", digest: "a", total: 900, completed: 900 },
      { status: "pulling b", digest: "b", total: 100, completed: 40 },
      { status: "success" },
    ];
    const service = await serviceOn({ model: "mine:1b", pull }, { OLLAMA_MODEL: "mine:1b" });
    const states = [];
    service.onChange(({ state }) => states.push(state));
    await service.refresh();
    void service.install();
    expect((await service.open(options)).name).toBe("mine:1b");
    expect([...new Set(states)]).toEqual(["needs_consent", "installing", "ready"]);
  });

  it.each([
    [unreachable, /could not be fetched from Ollama's library.*no such host\)\.$/],
    [[{ error: "pull model manifest: file does not exist" }], /library has no model mine:1b/],
    [[{ digest: "a", total: 9, completed: 1 }, { error: "EOF" }], /broke off/],
  ])(
    "never swaps a named model for another, and keeps saying why (case %#)",
    async (pull, problem) => {
      const service = await serviceOn({ pull }, { OLLAMA_MODEL: "mine:1b" });
      const failed = { state: "failed", problem: matching(problem), canInstall: true };
      expect(await service.install()).toMatchObject(failed);
      expect(await service.refresh()).toMatchObject(failed);
    },
  );

  it("turns to Hugging Face when the library cannot be reached", async () => {
    const service = await serviceOn({ pull: unreachable });
    expect(await service.install()).toMatchObject({
      problem: matching(/no such host.*no public model \S+(SmolLM2|granite)/),
    });
  });

  const repository = {
    "config.json": '{"architectures": ["LlamaForCausalLM"]}',
    "tokenizer.json": "{}",
    "tokenizer_config.json": '{"chat_template": "<|im_start|>"}',
    "model.safetensors": 10,
  };

  it.each([
    [{ "model.safetensors": 1e15 }, /needs 1000 TB.*is free/],
    [{ "model.safetensors": undefined }, /has no model.safetensors/],
    [{ "tokenizer_config.json": '{"chat_template": "[INST]"}' }, /template is not ChatML/],
    [{ "tokenizer_config.json": "{}" }, /template is not ChatML/],
    [{ "config.json": '{"architectures": ["Qwen3ForCausalLM"]}' }, /architecture is Qwen3/],
    [{ "config.json": "<html>" }, /config.json is damaged/],
    [{ "model.safetensors.index.json": '{"weight_map": {"a": "../a.safetensors"}}' }, /damaged/],
  ])("refuses %j before fetching any weights", async (change, problem) => {
    const files = Object.entries({ ...repository, ...change });
    const hub = await closing(
      serveFiles(
        Object.fromEntries(files.map(([name, file]) => [`/a/b/resolve/main/${name}`, file])),
      ),
    );
    const service = await serviceOn({}, { OLLAMA_MODEL: "a/b", HF_ENDPOINT: `${hub.url}/` });
    expect(await service.install()).toMatchObject({ state: "failed", problem: matching(problem) });
    expect(hub.gets.filter((path) => path.endsWith(".safetensors"))).toEqual([]);
  });

  it("says when the named folder is missing", async () => {
    const service = await serviceOn({}, { OLLAMA_MODEL: "/no/such/model" });
    expect(await service.install()).toMatchObject({ problem: matching(/no such folder/) });
  });

  it("lets a caller stop waiting, and ends a download when stopped", async () => {
    const silent = await closing(serveLoopback(() => {}));
    const service = await serviceOn({}, { OLLAMA_MODEL: "a/b", HF_ENDPOINT: silent.url });
    const install = service.install();
    await vi.waitUntil(() => service.status().state === "installing", 10_000);
    await expect(service.open(options, AbortSignal.abort())).rejects.toThrow(/cancelled/);
    await service.stop();
    expect(await install).toEqual({ state: "off" });
  });
});
