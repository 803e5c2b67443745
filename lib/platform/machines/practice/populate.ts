import { mkdir, readFile, utimes, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { DAY_MS } from "@/lib/base";
import { createDatabase } from "./database";
import { logFiles } from "./logs";
import { addScript } from "./script";
import { siteFiles } from "./site";

/** Creates `folder` and fills it with a small web shop's server. */
export async function populate(folder: string, packageRoot: string): Promise<void> {
  const now = Date.now();
  const rules = await readFile(join(packageRoot, "examples", "practice", "AGENTS.md"));
  await mkdir(join(folder, "home"), { recursive: true });
  await addScript(folder);
  const files = [
    { path: "AGENTS.md", content: rules, ageDays: 0 },
    ...(await createDatabase(folder, now)),
    ...logFiles(now),
    ...siteFiles(now),
  ];
  await Promise.all(
    files.map(async ({ path, content, ageDays }) => {
      const file = join(folder, path);
      const modified = new Date(now - ageDays * DAY_MS);
      await mkdir(dirname(file), { recursive: true });
      await writeFile(file, content);
      await utimes(file, modified, modified);
    }),
  );
}
