// A check of very many files takes seconds, which the thread that answers requests cannot spare.
import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { BelayError, each, inSlices, messageOf, oneAtATime } from "@/lib/base";
import type { AffectedFile, Assessment, CheckRequest } from "@/lib/engine/guard";
import type { Here, Place } from "@/lib/platform/machines";

export interface CheckJob {
  host: Place;
  here: Here;
  request: Omit<CheckRequest, "facts">;
}

export interface ThreadAnswer {
  rest: Omit<Assessment, "affected">;
  /** As JSON, in batches, so that they can be read with pauses. */
  affected: string[];
}

export type CheckApart = (job: CheckJob) => Promise<Assessment>;

/** Each check gets a new thread. They take turns, as one may need hundreds of megabytes. */
export function createCheckApart(packageRoot: string): CheckApart {
  const program = join(packageRoot, "dist", "check-thread.js");
  const inTurn = oneAtATime();
  return (job) => inTurn(() => checkInThread(program, job));
}

async function checkInThread(program: string, workerData: CheckJob): Promise<Assessment> {
  try {
    const [answer] = await once(new Worker(program, { workerData }), "message");
    const { rest, affected } = answer as ThreadAnswer;
    const batches = await inSlices(each(affected, (json): AffectedFile[] => JSON.parse(json)));
    // Many times faster than `flat`.
    return { ...rest, affected: Array<AffectedFile>().concat(...batches) };
  } catch (cause) {
    const message = `Belay could not check a command on this many files: ${messageOf(cause)}`;
    throw new BelayError("unavailable", message, { cause });
  }
}

declare module "@/lib/platform/context" {
  interface Context {
    /** Checks a command in a thread of its own. Handed in, as the pages' bundle cannot start one. */
    checkApart: CheckApart;
  }
}
