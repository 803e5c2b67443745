import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { settleRun } from "@/lib/runs/settle";
import { type Call, Refused } from "../api-client";
import type { Figure } from "../report";
import { Scene } from "./scene";

const LONGEST_LIFE_MS = 1500;

export async function killRepeatedly(kills: number, url?: string): Promise<Figure[]> {
  const scene = new Scene(mkdtempSync(join(tmpdir(), "belay-")), url);
  try {
    for (let kill = 0; kill < kills; kill++) {
      const call = await scene.start();
      await settleUnknown(scene);
      // A survivor takes over only once the lease is up, and no kill should fall into that wait.
      if (url) await scene.traffic.finishLast(call);
      const life = AbortSignal.timeout(Math.round(Math.random() * LONGEST_LIFE_MS));
      await Promise.all([once(life, "abort").then(() => scene.killOne()), work(scene, call, life)]);
    }
    const figures = await scene.judge(await scene.start());
    const lost = await scene.look(({ db }) =>
      db.event.count({ where: { type: "execution.lost" } }),
    );
    return [
      { name: `Of ${kills} kills, those during a command`, value: lost, unit: "" },
      ...figures,
    ];
  } finally {
    await scene.killAll();
  }
}

async function work({ traffic }: Scene, call: Call, life: AbortSignal): Promise<void> {
  try {
    await traffic.finishLast(call);
    while (!life.aborted) await traffic.runOne(call);
  } catch (error) {
    if (error instanceof Refused) throw error;
  }
}

/** As a person would. They count against the key's limit of open runs. */
function settleUnknown(scene: Scene): Promise<void> {
  return scene.look(async (store) => {
    const person = await store.db.user.findFirstOrThrow();
    for (const { id } of await store.db.run.findMany({ where: { status: "unknown" } })) {
      await settleRun(store, person, { runId: id, succeeded: "false", note: "Killed" });
    }
  });
}
