import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Tree } from "@/lib/shell/facts";
import { ENTRY_FORMAT, parseEntries } from "@/lib/shell/printed-entries";
import { UNDECODABLE, walkInProcess } from "./files";
import { runListing, searchPath } from "./listing";

type Environment = Record<string, string | undefined>;

/** Up to here, Node is done before find has started. Past it, find is several times faster. */
const SMALL_TREE = 500;

const gnuFinds = new Map<string, Promise<boolean>>();

export function hasGnuFind(env: Environment): Promise<boolean> {
  const path = searchPath(env);
  const argv = ["find", "--version"];
  const listing = { argv, cwd: "/", input: "", env: {}, timeoutMs: 2000, maxBytes: 4096 };
  const answer =
    gnuFinds.get(path) ?? runListing(listing, env).then(({ output }) => output.includes("GNU"));
  gnuFinds.set(path, answer);
  return answer;
}

export async function walk(root: string, maxEntries: number, env: Environment): Promise<Tree> {
  const start = await walkInProcess(root, Math.min(maxEntries, SMALL_TREE));
  if (start.gap !== "limit" || maxEntries <= SMALL_TREE) return start;
  if (!(await hasGnuFind(env))) return walkInProcess(root, maxEntries);
  return walkWithFind(root, maxEntries, env).catch(() => ({ ...start, gap: "hidden" }));
}

async function walkWithFind(root: string, maxEntries: number, env: Environment): Promise<Tree> {
  const args = [root, "-mindepth", "1", "-ignore_readdir_race", "-printf", ENTRY_FORMAT];
  const find = spawn("find", args, {
    env: { PATH: searchPath(env) } as unknown as NodeJS.ProcessEnv,
    stdio: ["ignore", "pipe", "ignore"],
  });
  await once(find, "spawn");
  const ended = once(find, "close");

  const tree: Tree = { entries: [] };
  let unfinished = "";
  for await (const chunk of find.stdout.setEncoding("utf8") as AsyncIterable<string>) {
    const { entries, rest } = parseEntries(unfinished + chunk);
    unfinished = rest;
    if (chunk.includes(UNDECODABLE)) tree.gap = "hidden";
    if (tree.entries.push(...entries) > maxEntries) {
      find.kill();
      return { entries: tree.entries.slice(0, maxEntries), gap: "limit" };
    }
  }
  const [status] = await ended;
  return status === 0 ? tree : { ...tree, gap: "hidden" };
}
