// The reasons why a real run could do other than its rehearsal did.
import { batchesOf } from "@/lib/base";
import { firstAndMore, type Observation, VERBS } from "@/lib/engine/guard";
import { aclsOf } from "../kept/local-files";
import { findHeldOpen } from "../open-files";
import { type Difference, lookAt } from "./differences";
import { describeLimit, type Limits } from "./limits";
import type { Performance } from "./perform";
import type { Watcher } from "./watcher";

interface Findings {
  performance: Performance;
  watcher: Watcher;
  differences: Difference[];
  limits: Limits;
  isTheRun: boolean;
  show(path: string): string;
}

const MAX_ATTEMPTS = 5;

export async function findGaps(findings: Findings): Promise<Pick<Observation, "gaps" | "refused">> {
  const { performance, watcher, differences, limits, isTheRun, show } = findings;
  const { limitHit, exitCode, startedMs } = performance;
  const name = (some: { path: string }[]): string => firstAndMore(some.map((it) => show(it.path)));
  const about = (some: { path: string }[], say: (names: string) => string): string | false =>
    some.length > 0 && say(name(some));

  // Tools such as `mv` copy where they cannot rename, which comes to the same.
  const vacated = new Set(differences.filter((it) => !it.after).map(({ path }) => path));
  const isMadeUpFor = ({ change, path, error }: Watcher["refusals"][number]): boolean =>
    error === "EXDEV" &&
    change === "move" &&
    exitCode === 0 &&
    (vacated.has(path) || !lookAt(path));
  const refused = watcher.refusals.filter((it) => !isMadeUpFor(it));

  const rewritten = differences.filter(
    ({ before, changes: [change] }) =>
      before?.isFile() && change !== "delete" && change !== "permissions",
  );
  const heldOpen = await findHeldOpen(rewritten.map(({ path }) => path));
  const unusual = differences.filter(
    ({ after }) =>
      after &&
      !after.isDirectory() &&
      !after.isSymbolicLink() &&
      (!after.isFile() || (after.nlink > 1 && !isTheRun)),
  );
  // A file with holes takes no room in the overlay, but would once it is copied.
  const bytes = differences.reduce(
    (sum, { after, changes }) =>
      sum + (after?.isFile() && changes[0] !== "permissions" ? after.size : 0),
    0,
  );
  const split = differences.filter(
    ({ before, changes }) => changes[0] === "move" && (before?.nlink ?? 0) > 1,
  );
  const gaps = [
    !limitHit && bytes > limits.diskBytes && describeLimit("diskBytes", limits),
    limitHit && describeLimit(limitHit, limits),
    ...[...watcher.attempts].slice(0, MAX_ATTEMPTS),
    refused[0] &&
      `Tried to ${VERBS[refused[0].change]} ${name(refused)}, which a rehearsal cannot do.`,
    exitCode === null && !limitHit && watcher.attempts.size === 0 && "Was ended by a signal.",
    !!exitCode && !isTheRun && `Failed in the rehearsal, with exit code ${exitCode}.`,
    watcher.asksFreeSpace && "Asked how full a disk is, which a rehearsal cannot tell it.",
    about(split, (it) => `Moved ${it}, which has other names (hard links).`),
    about(
      await findChangedAcls(watcher, differences),
      (it) => `Changed ${it}, whose ACL a rehearsal cannot follow.`,
    ),
    about(unusual, (it) => `Made ${it} a hard link, pipe or socket, which cannot be rehearsed.`),
    about(
      heldOpen.map((path) => ({ path })),
      (it) => `Changed ${it}, which another program has open.`,
    ),
    about(
      differences.filter(
        ({ before, after }) => before && !after?.isDirectory() && before.ctimeMs > startedMs + 1,
      ),
      (it) => `Something else changed ${it} during the rehearsal.`,
    ),
  ];
  return {
    gaps: gaps.flatMap((it) => it || []),
    refused: refused.map(({ change, path }) => ({ change, path })),
  };
}

/** An ACL is carried over only with a file that is moved as it is. */
async function findChangedAcls(
  { aclsWritten, renamed }: Watcher,
  differences: Difference[],
): Promise<{ path: string }[]> {
  const lost = differences.filter(
    ({ path, changes }) => renamed.has(path) && changes[0] !== "move",
  );
  const found: { path: string }[] = [];
  for (const some of batchesOf([...aclsWritten, ...lost.map(({ path }) => path)])) {
    const acls = await aclsOf(some).catch(() => undefined);
    // Where the lists cannot be read, any of these files may be the one that has a list.
    for (const path of acls?.keys() ?? some) found.push({ path });
  }
  return found;
}
