// Runs an agent's program on an overlay. Its changes reach the disk only if they stay in the workspace,
// break no rule, and can be undone.
import { rmSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { BelayError, messageOf, MINUTE_MS } from "@/lib/base";
import { checkCommand, explain, findHidden, reasonsToShow } from "@/lib/engine/guard";
import { isWithin } from "@/lib/engine/shell";
import { applyRehearsal, localFacts, type Rehearsal, rehearse } from "@/lib/platform/machines";
import { keepCopy } from "./copies";
import { closeCopy } from "./copy-notes";
import { readState, writeState } from "./state";
import { noFencePath, type Ticket, ticketPath } from "./tickets";

/** It is real work, such as a build, so it gets far more than a rehearsal does. */
const LIMITS = { timeMs: 10 * MINUTE_MS, memoryBytes: 4e9, tasks: 4096, diskBytes: 2e9 };
/** Tools write here in passing. That is dropped, as they do without. */
const CACHES = [".cache", ".npm"];
/** As a shell says that a command was found but could not be run. */
const NOT_RUN = 126;
const AGAIN = "Nothing was changed. Run the same command again to have a person asked.";

/** `belay hook run TICKET`. Returns the exit code. */
export async function runTicket(name: string): Promise<number> {
  const path = ticketPath(name);
  const ticket = readState<Ticket>(path);
  if (!ticket || ticket.needs)
    throw new BelayError(
      "invalid",
      "Belay has not cleared this command for its fence. Run the plain command again.",
    );
  const needsMore = (needs: string[]): number => {
    writeState(path, { ...ticket, needs });
    return stop(
      `Belay ran this in a fence, with no network and only the workspace to write to. ${needs.join(" ")} ${AGAIN}`,
    );
  };

  // It stays so if the client ends this, as at its time limit.
  if (!writeState(path, { ...ticket, needs: ["It did not finish in the fence."] }))
    return stop(`Belay cannot fence a command from here. ${AGAIN}`);

  const { command, policy: given, copyId } = ticket;
  const policy = {
    ...given,
    workspace: given.workspace && { ...given.workspace, fence: "is" as const },
  };
  const setting = {
    cwd: process.cwd(),
    policy,
    facts: localFacts(process.env),
    isRunByBelay: true,
  };
  const hidden = await findHidden(setting);
  const run = withoutCaches(
    await rehearse({
      command,
      cwd: setting.cwd,
      env: process.env,
      hidden,
      limits: LIMITS,
      isTheRun: true,
    }),
  );
  const { observation } = run;
  process.stdout.write(run.output);
  if (observation.ending === "not_run") writeState(noFencePath(), { atMs: Date.now() });
  const assessment = await checkCommand({ ...setting, command, observation });
  if (assessment.verdict === "deny") {
    rmSync(path, { force: true });
    return stop(`${explain(assessment)} Nothing was changed.`);
  }
  if (observation.gaps.length > 0) return needsMore(observation.gaps);
  if (assessment.verdict === "ask" || !assessment.exact) {
    const reasons = reasonsToShow(assessment.reasons).filter(
      ({ code }) => code !== "not_permitted",
    );
    return needsMore([`${assessment.summary}.`, ...reasons.map(({ message }) => message)]);
  }

  try {
    await keepCopy(copyId, { label: command, cwd: setting.cwd }, assessment);
  } catch (error) {
    return needsMore([`No undo copy could be kept. ${messageOf(error)}`]);
  }
  const applied = await applyRehearsal({ ...run, output: "" });
  closeCopy(copyId);
  // Another try in the fence may well end the same way.
  if (applied.ending === "not_started") return needsMore([applied.output]);
  rmSync(path, { force: true });
  return applied.exitCode === 0 ? (run.exitCode ?? NOT_RUN) : stop(applied.output);
}

function withoutCaches(run: Rehearsal): Rehearsal {
  const caches = CACHES.map((name) => join(homedir(), name));
  const counts = ({ path }: { path: string }): boolean =>
    !caches.some((it) => isWithin(path, it) && !isWithin(process.cwd(), it));
  const observation = { ...run.observation, changes: run.observation.changes.filter(counts) };
  return { ...run, observation, differences: run.differences.filter(counts) };
}

function stop(message: string): number {
  console.error(`\n${message}`);
  return NOT_RUN;
}
