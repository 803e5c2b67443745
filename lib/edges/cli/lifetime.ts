// What the commands that keep running have in common.
import { setFlagsFromString } from "node:v8";
import { BelayError } from "@/lib/base";
import { printAsJson, type Serving } from "@/lib/edges/server";
import { findPostgres } from "@/lib/platform/storage";

/** npm passes Ctrl-C on to a process that already got it from the terminal. */
const ECHO_MS = 1000;

export function prepareProcess({ jsonLogs }: { jsonLogs?: boolean }): void {
  // With memory to spare, V8 lets garbage grow to four times the heap. Belay shares its machine.
  setFlagsFromString("--heap-growing-percent=10");
  // Optimising Prisma's WebAssembly takes 75 MB that is never given back, and makes no query faster.
  setFlagsFromString("--no-wasm-tier-up --no-wasm-dynamic-tiering");
  if (jsonLogs) printAsJson();
}

export function requirePostgres(dataDir: string, what: string): void {
  if (findPostgres(dataDir, process.env)) return;
  throw new BelayError(
    "invalid",
    `${what} needs PostgreSQL, as SQLite takes one process. Set DATABASE_URL, and move what ${dataDir} holds with \`belay db copy\`.`,
  );
}

export function stopOnSignal({ ctx, stop }: Serving): void {
  let askedAt: number | undefined;

  async function onSignal(): Promise<void> {
    if (askedAt !== undefined) {
      if (Date.now() - askedAt > ECHO_MS) process.exit(1);
      return;
    }
    askedAt = Date.now();
    const stopped = stop().catch(console.error);
    if (await ctx.db.run.count({ where: { status: "running" } }).catch(() => 0)) {
      console.log(
        "Waiting for a running command. Press Ctrl-C again to end it and leave its outcome unknown.",
      );
    }
    await stopped;
    process.exit(0);
  }

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => void onSignal());
}
