import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { serveFiles } from "@/lib/testing/file-server";
import { closing, isolated, startService } from "@/lib/testing/model-service";
import { hasRealModel, TEST_MODEL, testCache } from "@/lib/testing/real-ollama";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { diagnoseModels } from "./diagnose";
import { pruneStore } from "./install/disk";
import { ARCHIVE, findOwnProgram } from "./install/install-ollama";
import { findOnPath } from "./programs";

const matching = (pattern) => expect.stringMatching(pattern);
const options = { window: 1024, timeoutMs: 100_000 };
const answers = (url) =>
  fetch(url).then(
    () => true,
    () => false,
  );

/** Stands in for `ollama serve`, with one model, and tells how it was started. */
const STAND_IN = `#!${process.execPath}
const models = [{ name: "qwen3:8b", digest: "d", size: 1, details: { parameter_size: "8B" } }];
const body = JSON.stringify({ version: "0.24.0", models, pid: process.pid, env: process.env });
const { port, hostname } = new URL(process.env.OLLAMA_HOST);
require("node:http").createServer((_, response) => response.end(body)).listen(port, hostname);
console.log("listening");
`;

function folderWith(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content as string, { mode: 0o755 });
  }
  return folder;
}

const tools = ["tar", "zstd", "gzip"].map((name) => [name, findOnPath(name, process.env)]);

describe.skipIf(!ARCHIVE || tools.some(([, path]) => !path))("installing a release", () => {
  async function release(checksum?: string) {
    const { name } = ARCHIVE!;
    const archive = join(scratchFolder(), name);
    execFileSync("tar", ["-caf", archive, "-C", folderWith({ "bin/ollama": STAND_IN }), "bin"]);
    const bytes = readFileSync(archive);
    const sum = checksum ?? createHash("sha256").update(bytes).digest("hex");
    const site = await closing(
      serveFiles({ [`/${name}`]: bytes, "/sha256sum.txt": `${sum}  ./${name}\n` }),
    );
    const PATH = scratchFolder();
    for (const [tool, path] of tools) symlinkSync(path!, join(PATH, tool!));
    return { site, setup: await isolated({ PATH }, { releases: site.url }) };
  }

  it("survives a broken download, runs on loopback, and is found again with no network", async () => {
    const { site, setup } = await release();
    const service = startService(setup);
    site.breakAt = 150;
    expect(await service.install()).toMatchObject({ state: "failed", canInstall: true });
    site.breakAt = Infinity;
    const { url } = await service.install();
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    const root = join(setup.dataDir, "ollama");
    const { env } = await (await fetch(url)).json();
    expect(env).toMatchObject({ OLLAMA_NO_CLOUD: "1", OLLAMA_MODELS: join(root, "models") });
    expect(existsSync(join(root, "downloads", "ollama"))).toBe(false);

    await Promise.all([service.stop(), site.close()]);
    expect(await answers(url)).toBe(false);
    expect(readFileSync(join(root, "ollama.log"), "utf8")).toBe("listening\n");
    expect(await startService(setup).refresh()).toMatchObject({ state: "ready" });
  });

  it("refuses an archive that does not match its checksum, naming each source tried", async () => {
    const { setup } = await release("0".repeat(64));
    expect(await startService(setup).install()).toMatchObject({
      problem: matching(/makers \(.*checksum\) or from conda-forge \(none of micromamba/),
    });
    expect(existsSync(join(setup.dataDir, "ollama", "program"))).toBe(false);
  });
});

describe("an Ollama on PATH", () => {
  it("is started again when it has died", async () => {
    const service = startService(await isolated({ PATH: folderWith({ ollama: STAND_IN }) }));
    const { url } = await service.refresh();
    process.kill((await (await fetch(url)).json()).pid, "SIGKILL");
    await vi.waitUntil(async () => !(await answers(url)), 10_000);
    expect(await answers((await service.refresh()).url)).toBe(true);
  });

  it("is explained when it cannot start", async () => {
    const PATH = folderWith({ ollama: "#!/bin/sh\necho 'no libfoo' >&2; exit 3" });
    expect(await startService(await isolated({ PATH })).refresh()).toMatchObject({
      state: "failed",
      problem: matching(/did not start \(exit code 3: no libfoo\)/),
    });
  });

  it("does not outlive a Belay that is killed outright", async () => {
    const setup = {
      ...(await isolated({ PATH: folderWith({ ollama: STAND_IN }) })),
      enabled: true,
    };
    const script = `import("./lib/platform/models/service.ts")
      .then(({ createModelService }) => createModelService(${JSON.stringify(setup)}).refresh())
      .then(({ url }) => console.log(url))`;
    const belay = spawn(process.execPath, ["--import", "tsx", "-e", script]);
    const url = String((await once(belay.stdout, "data"))[0]).trim();
    const before = await answers(url);
    belay.kill("SIGKILL");
    expect(before).toBe(true);
    await expect.poll(() => answers(url), { timeout: 15_000 }).toBe(false);
  });

  it.skipIf(!hasRealModel())(
    "is real, finds an imported model, and is undisturbed by the doctor",
    { timeout: 120_000 },
    async () => {
      const setup = await isolated({
        PATH: dirname(findOwnProgram(testCache)!.path),
        OLLAMA_MODELS: testCache.paths.store,
        OLLAMA_MODEL: TEST_MODEL,
      });
      const service = startService(setup);
      const ready = await service.refresh();
      expect(await diagnoseModels(setup)).toMatchObject([
        { name: "Ollama", ok: true, detail: matching(/on PATH/) },
        { name: "Model", ok: true, detail: matching(/smollm2.*weak/) },
      ]);
      expect((await service.open(options)).countsExactly).toBe(true);
      expect(service.status()).toEqual(ready);
    },
  );
});

describe("pruning a store", () => {
  const [used, unused] = ["a", "b"].map((digit) => digit.repeat(64));
  const blobs = { [`blobs/sha256-${used}`]: "", [`blobs/sha256-${unused}`]: "" };

  it("removes only what no model uses", async () => {
    const store = folderWith({ ...blobs, "manifests/a/b/c": `{"digest":"sha256:${used}"}` });
    await pruneStore(store);
    expect(readdirSync(join(store, "blobs"))).toEqual([`sha256-${used}`]);
  });

  it("removes nothing when it cannot read the manifests", async () => {
    const store = folderWith({ ...blobs, "manifests/a/b/c": "some new format" });
    await pruneStore(store);
    expect(readdirSync(join(store, "blobs"))).toHaveLength(2);
  });
});
