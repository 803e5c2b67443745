// The commits that a ref leaves behind when it moves, and what else still holds them.
import { z } from "zod";
import { type Move, shortName } from "./moves";
import type { Git } from "./repository";

const COMMITS_SHOWN = 5;
const HOLDERS_SHOWN = 3;
const IDS_BOUND = 200;
const ID_LENGTH = 12;
const SUBJECT_LENGTH = 200;

export const loss = z.object({
  name: z.string().describe("The branch or tag, such as origin/main."),
  isDeleted: z.boolean(),
  count: z.int().describe("The commits that it drops. For a deletion, those that are not merged."),
  commits: z
    .array(z.object({ id: z.string(), author: z.string(), atMs: z.number(), subject: z.string() }))
    .describe(`The newest ${COMMITS_SHOWN}.`),
  ids: z.array(z.string()).describe(`Of the newest ${IDS_BOUND}.`),
  strandedCount: z.int().describe("How many are on no other branch or tag in this repository."),
  heldBy: z.array(z.string()).describe("Some branches and tags that hold them all."),
  unfetchedTip: z
    .string()
    .optional()
    .describe("The remote is at this commit, which is not here. The rest is as last fetched."),
});

export type Loss = z.output<typeof loss>;

/** `leaving` are all the refs that the command moves, so none of them counts as holding a commit. */
export async function findLoss(
  git: Git,
  { name, ref, from, base, isDeleted }: Move,
  leaving: string[],
  mask: (text: string) => string,
): Promise<Loss> {
  const here = await git.commit(from);
  const tip = here ?? (ref ? await git.commit(ref) : undefined);
  const head = {
    name: mask(name),
    isDeleted,
    unfetchedTip: here ? undefined : from.slice(0, ID_LENGTH),
  };
  if (!tip) return { ...head, count: 0, commits: [], ids: [], strandedCount: 0, heldBy: [] };

  const range = base ? [tip, `^${base}`] : [tip];
  const count = async (revisions: string[]): Promise<number> =>
    Number((await git.lines(["rev-list", "--count", "--stdin"], revisions))[0]);
  const others = async (...filter: string[]): Promise<string[]> => {
    // A symbolic ref, such as origin/HEAD, only follows another.
    const format = "--format=%(if)%(symref)%(then)%(else)%(refname)%(end)";
    const refs = await git.lines([
      "for-each-ref",
      format,
      ...filter,
      "refs/heads",
      "refs/tags",
      "refs/remotes",
    ]);
    return refs.filter((it) => !leaving.includes(it));
  };
  const [total, strandedCount, holders, log] = await Promise.all([
    count(range),
    others().then((refs) => count([...range, ...refs.map((it) => `^${it}`)])),
    others(`--contains=${tip}`),
    git.lines([
      "log",
      `--max-count=${IDS_BOUND}`,
      "--encoding=UTF-8",
      "--format=%H%x00%an%x00%at%x00%s",
      ...range,
      "--",
    ]),
  ]);
  const rows = log.map((line) => line.split("\0"));
  return {
    ...head,
    count: total,
    commits: rows.slice(0, COMMITS_SHOWN).map(([id = "", author = "", seconds, subject = ""]) => ({
      id: id.slice(0, ID_LENGTH),
      author: mask(author).slice(0, SUBJECT_LENGTH),
      atMs: Number(seconds) * 1000 || 0,
      subject: mask(subject).slice(0, SUBJECT_LENGTH),
    })),
    ids: rows.map(([id = ""]) => id.slice(0, ID_LENGTH)),
    strandedCount,
    heldBy: holders.slice(0, HOLDERS_SHOWN).map((it) => mask(shortName(it))),
  };
}

/** How a loss has outgrown the one that was approved, if it has. Follows "but". */
export function findGrowth(now: Loss, approved?: Loss): string | undefined {
  const { name, count, ids, strandedCount, unfetchedTip, isDeleted } = now;
  if (unfetchedTip && unfetchedTip !== approved?.unfetchedTip)
    return `${name} now has other commits that were never fetched`;
  if (isDeleted && !approved) return `it now deletes ${name} too`;
  // Fetching the commits that were approved unseen makes them no more.
  if (approved?.unfetchedTip && approved.unfetchedTip === ids[0]) return undefined;
  if (count > (approved?.count ?? 0) || ids.some((it) => !approved?.ids.includes(it)))
    return `it now drops commits from ${name} that nobody was shown`;
  if (strandedCount > (approved?.strandedCount ?? 0))
    return `commits that it drops from ${name} are now on no other branch`;
  return undefined;
}
