// Small files beside a copy's contents, which are named by numbers. Older copies have none.
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { tryJson } from "@/lib/base";

interface Note<Value> {
  pathIn(folder: string): string;
  read(folder: string): Promise<Value | undefined>;
  write(folder: string, value: Value): Promise<void>;
  remove(folder: string): Promise<void>;
}

function note<Value>(name: string, schema: z.ZodType<Value>): Note<Value> {
  const pathIn = (folder: string): string => join(folder, name);
  return {
    pathIn,
    read: async (folder) =>
      schema.safeParse(tryJson(await readFile(pathIn(folder), "utf8").catch(() => ""))).data,
    write: (folder, value) => writeFile(pathIn(folder), JSON.stringify(value), { mode: 0o600 }),
    remove: (folder) => rm(pathIn(folder), { force: true }),
  };
}

/** The distant machine that a copy was taken from, as it was then. */
export const originNote = note(
  "origin.json",
  z.object({ address: z.string(), hostKey: z.string(), aheadMs: z.number() }),
);

/** Of restores that were cut short: what their drafts are named by, and the folders that they changed. */
export const unfinishedNote = note(
  "unfinished.json",
  z.object({ attempts: z.array(z.string()), folders: z.array(z.string()) }),
);
