// The program of a thread that makes one check. It is bundled as `dist/check-thread.js`.
import { parentPort, workerData } from "node:worker_threads";
import { batchesOf } from "@/lib/base";
import { checkCommand } from "@/lib/engine/guard";
import { machineOf } from "@/lib/platform/machines";
import type { CheckJob, ThreadAnswer } from "./check-apart";

const { host, here, request } = workerData as CheckJob;
const facts = await machineOf(host, here).facts();
const { affected, ...rest } = await checkCommand({ ...request, facts });
const answer: ThreadAnswer = {
  rest,
  affected: batchesOf(affected).map((batch) => JSON.stringify(batch)),
};
parentPort?.postMessage(answer);
