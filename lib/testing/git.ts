import { spawnSync } from "node:child_process";
import { scratchServer } from "./guard";

/** A scratch server that is a real repository on `main`. `sh` runs fixed set-up lines in it. */
export function scratchRepository(rules: string, files: object = {}) {
  const server = scratchServer(files, rules);
  const who = { NAME: "Ada", EMAIL: "ada@example.com" };
  const identity = Object.entries(who).flatMap(([key, value]) => [
    [`GIT_AUTHOR_${key}`, value],
    [`GIT_COMMITTER_${key}`, value],
  ]);
  const env = { ...server.env, ...Object.fromEntries(identity) };
  const sh = (script: string): string =>
    spawnSync("bash", ["-c", script], { cwd: server.root, env, encoding: "utf8" }).stdout;
  sh("git init -qb main && git add AGENTS.md && git commit -qm first");
  return { ...server, sh };
}
