import { readdirSync, readFileSync, type Dirent } from "node:fs";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Tree } from "@/lib/shell/facts";
import { below } from "@/lib/shell/paths";
import { absence, statAll, UNDECODABLE } from "./files";

const MAX_MS = 5000;
const MS_BETWEEN_YIELDS = 20;

/** A folder's listing gives each name's type, so nothing but the links is looked up. */
export async function linksIn(root: string): Promise<Tree> {
  const started = Date.now();
  const [folders, links]: [string[], string[]] = [[root], []];
  let gap: Tree["gap"];
  let yielded = started;
  for (const folder of folders) {
    const entries = entriesIn(folder);
    if (!entries) gap = "hidden";
    for (const entry of entries ?? []) {
      const isFolder = entry.isDirectory() && entry.name !== "lost+found";
      if (!isFolder && !entry.isSymbolicLink()) continue;
      if (entry.name.includes(UNDECODABLE)) gap = "hidden";
      else (isFolder ? folders : links).push(below(folder, entry.name));
    }
    if (Date.now() - yielded < MS_BETWEEN_YIELDS) continue;
    await yieldToOthers();
    yielded = Date.now();
    if (yielded - started < MAX_MS) continue;
    gap = "limit";
    break;
  }
  const found = await statAll(links);
  if (found.includes("hidden")) gap ??= "hidden";
  return { entries: found.filter((it) => typeof it !== "string"), gap };
}

/** Other systems have no bind mounts. */
export async function mountTable(): Promise<string | undefined> {
  try {
    return process.platform === "linux" ? readFileSync("/proc/self/mountinfo", "utf8") : "";
  } catch {
    return undefined;
  }
}

function entriesIn(folder: string): Dirent[] | undefined {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return absence(error) === "missing" ? [] : undefined;
  }
}
