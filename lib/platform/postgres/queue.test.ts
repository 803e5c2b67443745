import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { canServePostgres, startPostgres } from "@/lib/testing/postgres";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { withClient } from "./connection";
import { takeJobs } from "./queue";

test.skipIf(!canServePostgres())(
  "the queue goes on when the server was lost while a run was being taken",
  async () => {
    const server = await startPostgres(scratchFolder());
    onTestFinished(server.close);
    const query = (sql) => withClient(server.url, (client) => client.query(sql));
    const offer = (runId) => query(`SELECT graphile_worker.add_job('advance', '${runId}')`);
    const taken = [];
    const stop = await takeJobs(server.url, {
      async advance(runId) {
        // The job can arrive before the answer to its offer, which the crash would cut off.
        if (runId === 1) await offered.then(server.close);
        taken.push(runId);
      },
    });
    onTestFinished(stop);

    const offered = offer(1);
    await offered;
    await vi.waitFor(() => expect(taken).toEqual([1]), 20_000);
    await setTimeout(2500);
    await server.restart();
    await offer(2);
    await vi.waitFor(() => expect(taken).toEqual([1, 2]), 20_000);
  },
);
