import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "playwright/test";
import { type ScriptedOllama, startScriptedOllama } from "@/lib/testing/scripted-ollama";
import { createAccount } from "./steps";
import { type Server, startServer } from "./server";

export interface Belay {
  server: Server;
  dataDir: string;
  /** The files below a folder of the practice host. */
  filesIn(folder: string): string[];
  restart(signal: NodeJS.Signals): Promise<void>;
}

interface Fixtures {
  folder: string;
  ollama: ScriptedOllama;
  /** Where Belay finds its model. Tests of real models override it. */
  modelEnv: Record<string, string>;
  /** A running Belay, with `page` signed in as its first admin. */
  belay: Belay;
}

export const test = base.extend<Fixtures>({
  folder: async ({}, use) => {
    const folder = realpathSync(mkdtempSync(join(tmpdir(), "belay-")));
    await use(folder);
    rmSync(folder, { recursive: true, force: true });
  },

  ollama: async ({}, use) => {
    const ollama = await startScriptedOllama();
    await use(ollama);
    await ollama.close();
  },

  modelEnv: ({ ollama }, use) => use({ OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model }),

  belay: async ({ folder, modelEnv, page }, use) => {
    const dataDir = join(folder, "data");
    const start = (port: string) => startServer(["--port", port, "--data", dataDir], modelEnv);
    const belay: Belay = {
      server: await start("0"),
      dataDir,
      filesIn: (name) =>
        readdirSync(join(dataDir, "practice", name), { recursive: true, withFileTypes: true })
          .filter((entry) => entry.isFile())
          .map((entry) => join(entry.parentPath, entry.name))
          .sort(),
      async restart(signal) {
        await belay.server.stop(signal);
        belay.server = await start(new URL(belay.server.url).port);
      },
    };
    const problems: string[] = [];
    // Tests cut connections, also within an answer, and ask for missing pages on purpose.
    const isNetwork = /Failed to (load resource|fetch)|^TypeError: network error$/m;
    page.on("pageerror", ({ message }) => {
      if (message !== "network error") problems.push(message);
    });
    page.on("console", (message) => {
      if (message.type() === "error" && !isNetwork.test(message.text()))
        problems.push(message.text());
    });

    try {
      await createAccount(page, belay.server.setupLink!, "First Admin", "admin@example.com");
      await use(belay);
    } finally {
      await belay.server.stop("SIGKILL");
    }
    expect(problems, "errors in the browser").toEqual([]);
    expect(belay.server.output(), "errors in the server's log").not.toMatch(/Error/);
  },
});

export { expect };
