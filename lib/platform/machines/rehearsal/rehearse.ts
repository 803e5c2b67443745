// Runs a command where it can change nothing, and reports what it did there.
import { realpathSync } from "node:fs";
import { inSlices, messageOf, systemCode } from "@/lib/base";
import { type Observation, relativeTo } from "@/lib/engine/guard";
import { Mounts } from "@/lib/engine/shell";
import { checkCommandText } from "../execution";
import { mountTable } from "../facts/links";
import type { Captured } from "../output";
import { type Difference, findDifferences } from "./differences";
import { findGaps } from "./gaps";
import { layerNeededFor, layOut, withHidden } from "./layout";
import { LIMITS, type Limits } from "./limits";
import { perform } from "./perform";
import { statOf } from "./real-files";
import { covering, findSecrets, withoutSecrets } from "./secrets";
import { Watcher } from "./watcher";

export interface RehearsalRequest {
  command: string;
  cwd: string;
  env: Record<string, string | undefined>;
  /** Besides secrets. One that holds the working folder shows only that. */
  hidden: string[];
  signal?: AbortSignal;
  limits?: Partial<Limits>;
  /**
   * It stands in for the real run, and is no trial. So failing is a result like any other, and it is
   * ended as soon as it tries something that it may not.
   */
  isTheRun?: boolean;
}

export interface Rehearsal extends Captured {
  observation: Observation;
  differences: Difference[];
  /** Null if it was stopped. */
  exitCode: number | null;
  /** Gives up what it wrote. Until then, that can be read and applied. */
  close(): void;
}

/** What one try has taught about the stage that the next one needs. */
interface Lessons {
  layers: string[];
  secrets: string[];
  isFrozen: boolean;
}

const MAX_TRIES = 5;

/** Never rejects, unless it is cancelled. If there can be no rehearsal, the observation says why. */
export async function rehearse(request: RehearsalRequest): Promise<Rehearsal> {
  try {
    if (process.platform !== "linux") throw new Error("that needs Linux");
    checkCommandText(request.command);
    const cwd = realpathSync(request.cwd);
    let lessons: Lessons = {
      layers: [layerNeededFor(`${cwd}/file`) ?? []].flat(),
      secrets: findSecrets(cwd, request.env.HOME),
      isFrozen: false,
    };
    for (let tries = 1; tries <= MAX_TRIES; tries++) {
      const result = await tryOnce({ ...request, cwd }, lessons, tries === MAX_TRIES);
      if ("observation" in result) return result;
      lessons = result;
    }
    throw new Error("it keeps opening files that may hold secrets");
  } catch (error) {
    request.signal?.throwIfAborted();
    const isMissing = systemCode(error) === "ENOENT" && messageOf(error).startsWith("spawn");
    return unrehearsed(isMissing ? "bubblewrap is not installed" : messageOf(error));
  }
}

async function tryOnce(
  { command, cwd, env, hidden, signal, isTheRun = false, ...request }: RehearsalRequest,
  lessons: Lessons,
  isLast: boolean,
): Promise<Rehearsal | Lessons> {
  const limits = { ...LIMITS, ...request.limits };
  const walls = [...covering(hidden, "/"), ...covering(lessons.secrets, cwd)];
  const startsHidden = walls.some(({ path }) => cwd.startsWith(`${path}/`));
  const also = [...lessons.layers, ...(startsHidden ? [cwd] : [])];
  const layout = withHidden(layOut(new Mounts(await mountTable()), also), walls, cwd);
  const show = relativeTo(cwd);
  const watcher = new Watcher(cwd, layout, show);

  // What is learnt makes the rest of this try worthless, so it ends at once.
  const [lesson, trespass] = [new AbortController(), new AbortController()];
  const layers = new Set([...lessons.layers, ...layout.layers.map(({ path }) => path)]);
  const known = layers.size;
  const performance = await perform(
    { ...layout, command, cwd, diskBytes: limits.diskBytes, isFrozen: lessons.isFrozen },
    {
      // Python's caches would count as changes, and npm's look for an update as using the network.
      env: {
        ...withoutSecrets(env),
        PYTHONDONTWRITEBYTECODE: "1",
        npm_config_update_notifier: "false",
      },
      limits,
      signal: AbortSignal.any([lesson.signal, trespass.signal, ...(signal ? [signal] : [])]),
      onCall(call) {
        watcher.note(call);
        const refused = call.error === "EOVERFLOW" && !isLast && watcher.refusals.at(-1);
        const needed = refused && layerNeededFor(refused.path);
        if (needed) layers.add(needed);
        if (layers.size > known || watcher.secrets.size > 0) lesson.abort();
        else if (isTheRun && watcher.attempts.size > 0) trespass.abort();
      },
    },
  ).catch((error: unknown) => {
    const hasVanished = [...layout.layers, ...layout.hidden].some(({ path }) => !statOf(path));
    if (!hasVanished || isLast) throw error;
  });
  // A folder was removed while the stage was being built.
  if (!performance) return lessons;
  const { overlays, close, output, omittedBytes, exitCode } = performance;
  const retry = (changed: Partial<Lessons>): Lessons => {
    close();
    return { ...lessons, ...changed };
  };
  try {
    signal?.throwIfAborted();
    // Nothing is kept of a try that saw a secret, as any of it could give that away.
    if (lesson.signal.aborted) {
      const secrets = [...lessons.secrets, ...watcher.secrets];
      return retry({ layers: [...lessons.layers, ...[...layers].slice(known)], secrets });
    }
    const differences = await inSlices(
      findDifferences(overlays, watcher.replacedNames, limits.files),
    );
    if (lessons.isFrozen || isTheRun) watcher.asksFreeSpace = false;
    if (watcher.asksFreeSpace && differences.length === 0 && !isLast)
      return retry({ isFrozen: true });
    if (differences.length > limits.files) performance.limitHit ??= "files";

    const observation: Observation = {
      ...(await findGaps({ performance, watcher, differences, limits, isTheRun, show })),
      changes: differences.flatMap(({ path, changes, before, after }) =>
        changes.map((change) => ({ change, path, folder: !!(before ?? after)?.isDirectory() })),
      ),
      reads: [...watcher.reads],
      calls: [...watcher.calls].map((it) => JSON.parse(it)),
      ending: performance.limitHit ? "cut" : "whole",
    };
    return { observation, differences, output, omittedBytes, exitCode, close };
  } catch (error) {
    close();
    throw error;
  }
}

function unrehearsed(why: string): Rehearsal {
  const gaps = [`It could not be rehearsed: ${why.replace(/\.$/, "")}.`];
  return {
    observation: { changes: [], refused: [], reads: [], calls: [], gaps, ending: "not_run" },
    ...{ differences: [], output: "", omittedBytes: 0, exitCode: null },
    close: () => undefined,
  };
}
