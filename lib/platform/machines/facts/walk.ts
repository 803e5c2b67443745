import { existsSync, realpathSync } from "node:fs";
import { ENTRY_FORMAT, EntryReader, LIMITS, type Tree } from "@/lib/engine/shell";
import { walkInProcess } from "./files";
import { AT_ROOT, runListing, searchPath } from "./listing";

type Environment = Record<string, string | undefined>;

/** Up to here, Node is done before find has started. Past it, find is several times faster. */
const SMALL_TREE = 300;

/** Told by where it lies, as asking would cost a process. A wrong yes only makes listings fail. */
export async function hasGnuFind(env: Environment): Promise<boolean> {
  const find = searchPath(env)
    .split(":")
    .map((folder) => `${folder}/find`)
    .find(existsSync);
  return (
    process.platform === "linux" &&
    find !== undefined &&
    !/(busy|toy)box$/.test(realpathSync.native(find))
  );
}

export async function walk(root: string, maxEntries: number, env: Environment): Promise<Tree> {
  const start = await walkInProcess(root, Math.min(maxEntries, SMALL_TREE));
  if (start.gap !== "limit" || maxEntries <= SMALL_TREE) return start;
  if (!(await hasGnuFind(env))) return walkInProcess(root, maxEntries);
  return walkWithFind(root, maxEntries, env);
}

async function walkWithFind(root: string, maxEntries: number, env: Environment): Promise<Tree> {
  const argv = ["find", root, "-mindepth", "1", "-ignore_readdir_race", "-printf", ENTRY_FORMAT];
  const reader = new EntryReader();
  const { entries } = reader;
  const onOutput = (piece: string): boolean => reader.read(piece).entries.length <= maxEntries;
  const limits = { timeoutMs: LIMITS.seconds.most * 1000, maxBytes: Infinity };
  const { error } = await runListing({ ...AT_ROOT, argv, onOutput, ...limits }, env);
  if (entries.length > maxEntries) return { entries: entries.slice(0, maxEntries), gap: "limit" };
  return error ? { entries, gap: "hidden" } : { entries };
}
