import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { settleRun } from "@/lib/operations/worker";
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
      // Recovery can outlast a whole life, and kills that all fell into it would prove nothing.
      await scene.traffic.finishLast(call);
      const life = AbortSignal.timeout(Math.round(Math.random() * LONGEST_LIFE_MS));
      await Promise.all([once(life, "abort").then(() => scene.killOne()), work(scene, call, life)]);
    }
    // Few random kills hit a command, so a short run could otherwise end without that case.
    const call = await scene.start();
    await scene.traffic.finishLast(call);
    await scene.traffic.startSlow(call, scene.dataDir);
    await scene.killAll();

    const figures = await scene.judge(await scene.start());
    const lost = await scene.look(({ db }) =>
      db.event.count({ where: { type: "execution.lost" } }),
    );
    return [
      { name: "Kills that hit no command", value: kills + 1 - lost, unit: "", target: kills },
      ...figures,
    ];
  } finally {
    await scene.killAll();
  }
}

async function work({ traffic }: Scene, call: Call, life: AbortSignal): Promise<void> {
  try {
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
