// Shows the commits that a forced push, a reset or the deletion of a branch would drop.
import { z } from "zod";
import { formatNumber, plural, sha256 } from "@/lib/base";
import type { Assessment, Foreseen } from "@/lib/engine/guard";
import { isKnown, keyOfCall, lineage, type Previewable } from "@/lib/engine/shell";
import { callsOfKind, type Preview, type PreviewAnswer, type PreviewRequest } from "../preview";
import { findGrowth, findLoss, type Loss, loss } from "./losses";
import { findMoves, type Move } from "./moves";
import { CannotList, Git } from "./repository";

const MAX_CALLS = 10;
const MAX_REFS = 20;
/** With one of these set by the command, its git may see or reach something else than Belay's. */
const STEERS_GIT =
  /^(HOME|XDG_CONFIG_HOME|PATH|SSH_\w+|GIT_(?!PAGER|TERMINAL_PROMPT|AUTHOR|COMMITTER)\w+)$/;

const schema = z
  .object({
    losses: z.array(loss).describe(`For the first ${MAX_REFS} refs that it moves or deletes.`),
    refCount: z.int(),
    notes: z.array(z.string()),
    gaps: z.array(z.string()).describe("Why it may drop other commits."),
  })
  .describe("For a forced push, a reset or a deleted branch: the commits that would be dropped.");

export type CommitsPreview = z.output<typeof schema>;
type Call = Previewable<"git">;

export const commitsPreview: Preview<typeof schema> = {
  schema,
  isSlow: (assessment) =>
    callsOfKind(assessment, "git").some(
      (it) => it.verb === "push" && it.remote && !findObstacle(it),
    ),
  ask,
  describeDrift(approved, now) {
    if (now.gaps.length > approved.gaps.length)
      return "the commits that it drops can no longer be listed";
    if (now.refCount > Math.max(approved.refCount, MAX_REFS))
      return "it now moves more branches or tags";
    const growths = now.losses.map((it) =>
      findGrowth(
        it,
        approved.losses.find(({ name }) => name === it.name),
      ),
    );
    return growths.find(Boolean);
  },
};

async function ask(request: PreviewRequest): Promise<PreviewAnswer<CommitsPreview> | undefined> {
  const { assessment, setting, mask } = request;
  const calls = callsOfKind(assessment, "git");
  if (calls.length === 0 || !setting) return undefined;
  const { facts } = await setting();
  const found: { call: Call; git: Git; move: Move }[] = [];
  const [notes, gaps] = [new Set<string>(), new Set<string>()];
  const orGap = async (call: Call, step: () => Promise<void>): Promise<void> =>
    step().catch((error) => {
      if (!(error instanceof CannotList)) throw error;
      gaps.add(
        `What git ${call.verb} drops cannot be listed: ${error.message.replace(/^(fatal|error): |\.$/g, "")}.`,
      );
    });

  let isAboutFiles = true;
  for (const call of calls.slice(0, MAX_CALLS)) {
    await orGap(call, async () => {
      const obstacle = findObstacle(call);
      if (obstacle) throw new CannotList(obstacle);
      const git = new Git(facts, call.cwd);
      const moved = await findMoves(call, git);
      if (!moved) return;
      isAboutFiles = false;
      found.push(...moved.moves.map((move) => ({ call, git, move })));
      for (const note of moved.notes) notes.add(note);
      if (call.followsChange)
        gaps.add("An earlier part of the command may move branches. This is how they stand now.");
    });
  }
  if (isAboutFiles && gaps.size === 0) return undefined;

  const leaving = found.map(({ move }) => move.ref);
  const losses: Loss[] = [];
  for (const { call, git, move } of found.slice(0, MAX_REFS))
    await orGap(call, async () => void losses.push(await findLoss(git, move, leaving, mask)));
  if (calls.length > MAX_CALLS)
    gaps.add(`Only the first ${MAX_CALLS} calls of git were looked at.`);
  if (found.length > MAX_REFS)
    gaps.add(
      `Only the first ${MAX_REFS} of ${formatNumber(found.length)} branches and tags were looked at.`,
    );

  const shown = {
    losses: losses.filter((it) => it.count > 0 || it.isDeleted || it.unfetchedTip),
    refCount: found.length,
    notes: [...notes].slice(0, MAX_REFS).map(mask),
    gaps: [...gaps].map(mask),
  };
  const isWhole = gaps.size === 0;
  return {
    shown,
    digest: sha256(JSON.stringify(shown)),
    summary: isWhole ? summarize(shown.losses, calls, assessment) : undefined,
    foreseen: calls.flatMap((call) =>
      foresee(
        call,
        found.flatMap((it) => (it.call === call ? it.move : [])),
        isWhole,
      ),
    ),
  };
}

/** Why Belay's git might answer for another repository or remote than the command's. */
function findObstacle({ by, cwd, env, isUnclear, verb }: Call): string | undefined {
  if (by.elsewhere) return `it runs ${by.elsewhere}`;
  if (isUnclear || !isKnown(cwd)) return "Belay cannot follow all of its arguments";
  const variable = Object.keys(env).find((it) => STEERS_GIT.test(it));
  if (variable) return `the command sets ${variable}`;
  const isAnotherUser = lineage(by).some(({ program }) => /^(sudo|doas|su|runuser)$/.test(program));
  return isAnotherUser && verb === "push" ? "it reaches the remote as another user" : undefined;
}

/** `--mirror` and `--prune` delete branches that the command does not name. */
function foresee({ by, verb }: Call, moves: Move[], isWhole: boolean): Foreseen[] {
  const deleted = moves.filter(({ isDeleted, ref }) => isDeleted && ref);
  if (verb !== "push" || deleted.length === 0) return [];
  const names = deleted.map(({ name }) => name.slice(name.indexOf("/") + 1));
  const actions = [{ verb: "Deletes", resource: "branch", harm: "data-loss" as const, names }];
  return [{ call: keyOfCall(by), actions, isWhole }];
}

/** "Drops 3 commits from origin/main", if the command does nothing else. */
function summarize(
  losses: Loss[],
  [call]: Call[],
  { previewable, summary }: Assessment,
): string | undefined {
  const [first, second] = losses;
  if (!first || !previewable?.isOnlyCall) return undefined;
  const count = losses.reduce((sum, it) => sum + it.count, 0);
  const isUnfetched = losses.some((it) => it.unfetchedTip);
  const commits = isUnfetched ? "commits that were never fetched" : plural(count, "commit");
  if (second) {
    const deleted = losses.filter((it) => it.isDeleted).length;
    const rewritten = losses.length - deleted;
    const doing = rewritten === 0 ? "Deletes" : deleted === 0 ? "Rewrites" : "Rewrites or deletes";
    // Branches can share commits, so their counts do not add up.
    return `${doing} ${losses.length} branches or tags${count > 0 || isUnfetched ? ", and drops commits" : ""}`;
  }
  if (first.isDeleted)
    return `Deletes ${first.name}, ${count > 0 || isUnfetched ? `and drops ${commits}` : "which is merged"}`;
  const dropping = `Drops ${commits} from ${first.name}`;
  // The guard's own summary says what becomes of uncommitted work.
  const isHard = call?.verb === "reset" && call.isHard;
  return isHard ? `${dropping}; ${summary.charAt(0).toLowerCase()}${summary.slice(1)}` : dropping;
}
