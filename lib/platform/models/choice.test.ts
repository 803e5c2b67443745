import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { chooseModel, machineBehind, parseSource } from "./choice";

it.each([
  [32e9, 8, "qwen3:8b"],
  [8e9, 8, "qwen3:4b-instruct"],
  [32e9, 4, "qwen3:4b-instruct"],
  [32e9, 2, "qwen3:1.7b"],
  [4e9, 16, "qwen3:1.7b"],
])("with %d bytes and %d cores chooses %s", (memory, cores, id) => {
  expect(chooseModel({ OLLAMA_MODEL: " " }, { memory, cores }).wanted.id).toBe(id);
});

it("falls back to Granite only on a machine that can hold it", () => {
  const fallback = (memory) => chooseModel({}, { memory, cores: 2 }).fallback!.id;
  expect([fallback(8e9), fallback(4e9)]).toEqual([
    expect.stringContaining("granite"),
    expect.stringContaining("SmolLM2"),
  ]);
});

it("suits the model to the machine under Compose, unless Ollama is given a GPU", () => {
  const [plain, gpu] = ["compose.yaml", "compose.gpu.yaml"].map(
    (name) => parse(readFileSync(`deploy/${name}`, "utf8")).services,
  );
  const env = plain.belay.environment;
  const url = `http://${env.OLLAMA_HOST}`;
  expect(machineBehind(url, env).cores).toBe(availableParallelism());
  expect(machineBehind(url, { ...env, ...gpu.belay.environment }).cores).toBe(Infinity);
  expect(gpu.ollama.deploy.resources.reservations.devices[0].capabilities).toEqual(["gpu"]);
});

it.each([
  ["llama3.2", "library"],
  ["someone/model:latest", "library"],
  ["hf.co/someone/model", "library"],
  ["HuggingFaceTB/SmolLM2-135M-Instruct", "repository"],
  ["/srv/my models/模型", "folder"],
])("reads %s as a %s", (id, kind) => {
  expect(parseSource(id).kind).toBe(kind);
});

it.each(["./model", "~/model", "two words", "a/../b"])("refuses OLLAMA_MODEL=%s", (id) => {
  expect(() => parseSource(id)).toThrow(/does not name a model/);
});

it("gives a folder one name however it is written, and two folders two", () => {
  expect(parseSource("/a/model/").name).toBe(parseSource("/a/model").name);
  expect(parseSource("/b/model").name).not.toBe(parseSource("/a/model").name);
});
