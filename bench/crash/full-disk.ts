import { appendFileSync, mkdtempSync, rmSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { systemCode } from "@/lib/base";
import type { Store } from "@/lib/platform/db";
import { measureReserve } from "@/lib/platform/storage";
import { createDatabase, startPostgres } from "@/lib/testing/postgres";
import { type Call, Refused } from "../api-client";
import type { Figure } from "../report";
import { Scene } from "./scene";
import { readMarks } from "./traffic";

const SMALL_BYTES = 500_000_000;
const RUNS_A_STAGE = 10;
const HOG_BYTES = 20_000;
const STALL_MS = 3000;

/** Fills the small file system at `disk`, and keeps it full as a runaway log would. */
export async function fillTheDisk(disk: string): Promise<Figure[]> {
  requireSmall(disk);
  const scene = new Scene(join(disk, "data"));
  const filler = join(disk, "filler");
  let filling: NodeJS.Timeout | undefined;

  /** Returns how many left their mark. */
  async function work(call: Call): Promise<number> {
    const before = readMarks(scene.dataDir).length;
    for (let run = 0; run < RUNS_A_STAGE; run++) await scene.traffic.runOne(call);
    return readMarks(scene.dataDir).length - before;
  }

  try {
    let call = await scene.start();
    const withRoom = await work(call);
    if (withRoom === 0) throw new Error("No command ran even with room on the disk.");
    fill(filler);
    filling = setInterval(() => fill(filler), 5);
    const whenFull = await work(call);
    await scene.killAll();
    call = await scene.start();
    const afterRestart = await work(call);

    await scene.look(useUpReserve);
    const refusal = await workUntilRefused(scene, call);
    console.log(`With the reserve used up: ${refusal}`);

    clearInterval(filling);
    rmSync(filler);
    const missed = (name: string, ran: number): Figure => {
      return {
        name: `Approved commands not run ${name}`,
        value: withRoom - ran,
        unit: "",
        target: 0,
      };
    };
    return [
      missed("on the full disk", whenFull),
      missed("after a kill on the full disk", afterRestart),
      judgeRefusal(refusal),
      ...(await scene.judge(call)),
    ];
  } finally {
    clearInterval(filling);
    await scene.killAll();
    rmSync(scene.dataDir, { recursive: true, force: true });
  }
}

/** The same for the server's disk, where Belay has no reserve, and the server may crash. */
export async function fillPostgresDisk(disk: string): Promise<Figure[]> {
  requireSmall(disk);
  const postgres = await startPostgres(disk);
  const scene = new Scene(
    mkdtempSync(join(tmpdir(), "belay-")),
    await createDatabase(postgres.url),
  );
  const filler = join(disk, "filler");
  let filling: NodeJS.Timeout | undefined;
  try {
    const call = await scene.start();
    await scene.traffic.runOne(call);
    fill(filler);
    filling = setInterval(() => fill(filler), 5);
    const refusal = await workUntilRefused(scene, call);
    console.log(refusal);

    clearInterval(filling);
    rmSync(filler);
    await postgres.restart();
    return [judgeRefusal(refusal), ...(await scene.judge(call))];
  } finally {
    clearInterval(filling);
    await scene.killAll();
    await postgres.close();
  }
}

function requireSmall(disk: string): void {
  const { blocks, bsize } = statfsSync(disk);
  if (blocks * bsize > SMALL_BYTES) throw new Error(`${disk} is no small disk of its own.`);
}

function judgeRefusal(refusal: string): Figure {
  const value = /^503 .*disk.*is (?:not )?full/.test(refusal) ? 0 : 1;
  return { name: "Refusals that do not name the disk", value, unit: "", target: 0 };
}

function fill(file: string): void {
  try {
    for (;;) appendFileSync(file, Buffer.alloc(1_000_000));
  } catch (error) {
    if (systemCode(error) !== "ENOSPC") throw error;
  }
}

/** Runs alone would take an hour to do it. */
async function useUpReserve({ db }: Store): Promise<void> {
  await db.$executeRaw`CREATE TABLE hog (filler BLOB)`;
  while ((await measureReserve(db)) > 2 * HOG_BYTES) {
    await db.$executeRaw`INSERT INTO hog VALUES (zeroblob(${HOG_BYTES}))`;
  }
}

/** A run stalls when the worker is the first to meet the full disk, and then the next is started. */
async function workUntilRefused({ traffic }: Scene, call: Call): Promise<string> {
  for (;;) {
    try {
      await traffic.runOne(call, STALL_MS);
    } catch (error) {
      if (error instanceof Refused) return error.message;
      throw error;
    }
  }
}
