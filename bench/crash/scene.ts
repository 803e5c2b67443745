import { setTimeout } from "node:timers/promises";
import { type Server, startServer, startWorker } from "@/e2e/support/server";
import { createStore, type Prisma, type Store } from "@/lib/platform/db";
import { connectPostgres, withSqliteCopy } from "@/lib/platform/postgres";
import { connectSqlite, databaseFile } from "@/lib/platform/storage";
import { type ChainReport, verifyDatabase } from "@/lib/team/audit";
import { type Call, clientOf, makeKey } from "../api-client";
import type { Figure } from "../report";
import { Traffic } from "./traffic";

const DRAIN_MS = 60_000;
const UNDER_WAY: Prisma.RunWhereInput = { endedAt: null, status: { not: "unknown" } };

/**
 * A Belay in a process of its own, with a client that remembers its answers. On PostgreSQL a
 * `belay worker` competes with it for the runs.
 */
export class Scene {
  readonly traffic = new Traffic();
  private server?: Server;
  private worker?: Server;
  private key?: string;

  constructor(
    readonly dataDir: string,
    private readonly url?: string,
  ) {}

  /** Starts what is not running. */
  async start(): Promise<Call> {
    const [args, env] = [["--data", this.dataDir, "--no-model"], { DATABASE_URL: this.url ?? "" }];
    this.server ??= await startServer(["--port", "0", ...args], env);
    if (this.url) this.worker ??= await startWorker(args, env);
    this.key ??= await this.look(makeKey);
    return clientOf(this.server.url, this.key);
  }

  async killOne(): Promise<void> {
    const victim = this.worker && Math.random() < 0.5 ? "worker" : "server";
    await this[victim]?.stop("SIGKILL");
    this[victim] = undefined;
  }

  async killAll(): Promise<void> {
    await Promise.all([this.server?.stop("SIGKILL"), this.worker?.stop("SIGKILL")]);
    this.server = this.worker = undefined;
  }

  /** On a connection that is closed again, so that each start has to recover by itself. */
  async look<T>(read: (store: Store) => Promise<T>): Promise<T> {
    const db = this.url ? connectPostgres(this.url) : connectSqlite(databaseFile(this.dataDir));
    try {
      return await read(createStore(db));
    } finally {
      await db.$disconnect();
    }
  }

  /** Lets the open runs end, and holds what is stored against the answers and the host. */
  async judge(call: Call): Promise<Figure[]> {
    const countUnderWay = (): Promise<number> =>
      this.look(({ db }) => db.run.count({ where: UNDER_WAY }));
    for (const end = Date.now() + DRAIN_MS; Date.now() < end && (await countUnderWay()) > 0;) {
      await this.traffic.decideAll(call);
      await setTimeout(500);
    }
    const faults = await this.look(({ db }) => this.traffic.findFaults(db, this.dataDir));
    const { url, dataDir } = this;
    const verify = (folder: string): Promise<ChainReport> => verifyDatabase(databaseFile(folder));
    const { fault } = await (url
      ? withSqliteCopy({ url, dataDir, packageRoot: "." }, verify)
      : verify(dataDir));
    const none = (name: string, value: number): Figure => ({ name, value, unit: "", target: 0 });
    return [
      { name: "Runs acknowledged", value: this.traffic.runs.size, unit: "" },
      { name: "Decisions acknowledged", value: this.traffic.decisions.size, unit: "" },
      none("Runs lost", faults.lostRuns),
      none("Decisions lost", faults.lostDecisions),
      none("Commands run twice", faults.ranTwice),
      none("Commands run with no approval or record", faults.ranUnrecorded),
      none("Commands said to have run that did not", faults.claimedWithoutRunning),
      none("Runs stuck", await countUnderWay()),
      none("Breaks in the audit chain", fault ? 1 : 0),
    ];
  }
}
