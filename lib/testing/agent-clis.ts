// The real agents that the slow checks install into the test cache.
import { join } from "node:path";
import { testCache } from "./real-ollama";

export const AGENT_PACKAGES = [
  "@anthropic-ai/claude-code@2.1.358",
  "@openai/codex@0.177.3",
  "@google/gemini-cli@0.72.0",
  `opencode-${process.platform}-${process.arch}@1.19.5`,
];

export const AGENTS_FOLDER = join(testCache.paths.root, "..", "agents");

const modules = join(AGENTS_FOLDER, "node_modules");

export const AGENT_PROGRAMS = {
  // Its own launcher is put in place by an install script, and those are not run.
  claude: join(modules, `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`),
  codex: join(modules, ".bin/codex"),
  gemini: join(modules, ".bin/gemini"),
  opencode: join(modules, `opencode-${process.platform}-${process.arch}/bin/opencode`),
};
