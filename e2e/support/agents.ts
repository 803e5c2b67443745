import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Belay } from "./fixtures";
import { runBelay } from "./server";

/** Another agent's project: data/ is protected, and old.txt needs a person. */
export function makeProject(folder: string) {
  const project = join(folder, "my project");
  mkdirSync(join(project, "data"), { recursive: true });
  writeFileSync(join(project, "AGENTS.md"), "# Rules\n\n```belay\n- protect: data\n```\n");
  for (const name of ["data/orders.db", "old.txt"]) writeFileSync(join(project, name), "text");
  return project;
}

/** The environment in which a command reaches this Belay, with a new key. */
export function signedAs({ server, dataDir }: Belay, role: string, ...options: string[]) {
  const created = runBelay([
    "token",
    "create",
    "--data",
    dataDir,
    "--role",
    role,
    "--name",
    role,
    ...options,
  ]);
  return { BELAY_URL: server.url, BELAY_KEY: created.stdout.trim() };
}
