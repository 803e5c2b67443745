// Fifty Chromium tabs would starve two cores, so one is real and the others repeat its requests.
import { setTimeout } from "node:timers/promises";
import type { Page } from "playwright";
import type { Tx } from "@/lib/platform/db";
import type { Call } from "../api-client";
import { approvalOf, until } from "./sample";

const WATCHERS = 50;
const ROUNDS = 10;
/** As the pages have it. */
const GATHER_MS = 80;
const QUIET_MS = 1000;

export interface Round {
  /** From the request's creation until Chromium shows its buttons, and every other watcher has its card. */
  appearsMs: number;
  /** From sending the yes until the command's start is recorded. */
  startsMs: number;
}

class Watcher {
  /** When the stream or a render first held each card. */
  readonly seen = new Map<string, number>();
  busyAt = Date.now();
  private isStale = false;
  private isRefreshing = false;

  constructor(private readonly render: () => Promise<string>) {}

  async follow(stream: Response): Promise<void> {
    for await (const text of stream.body?.pipeThrough(new TextDecoderStream()) ?? []) {
      note(this.seen, text);
      if (text.includes("data: state")) void this.refresh();
    }
  }

  get isQuiet(): boolean {
    return !this.isRefreshing && Date.now() - this.busyAt > QUIET_MS;
  }

  private async refresh(): Promise<void> {
    this.isStale = true;
    if (this.isRefreshing) return;
    for (this.isRefreshing = true; this.isStale; this.busyAt = Date.now()) {
      await setTimeout(GATHER_MS);
      this.isStale = false;
      note(this.seen, await this.render());
    }
    this.isRefreshing = false;
  }
}

function note(times: Map<string, number>, text: string): void {
  for (const [name] of text.matchAll(/watched-\d+/g))
    if (!times.has(name)) times.set(name, Date.now());
}

export async function watchApprovals(
  page: Page,
  url: string,
  call: Call,
  db: Tx,
): Promise<Round[]> {
  const stopping = new AbortController();
  const watchers = await startWatchers(page, url, stopping.signal);
  const quiet = (): Promise<unknown> =>
    until(async () => watchers.every((it) => it.isQuiet) || null);
  const rounds: Round[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    await quiet();
    const name = `watched-${round}`;
    const shown = page
      .waitForFunction(
        (text) =>
          document.querySelector("[data-request]:has([data-key=a])")?.textContent.includes(text),
        name,
      )
      .then(Date.now);
    const command = `touch home/${name}`;
    const { id: runId } = await call<{ id: number }>("/runs", { host: "practice", command });
    const id = await approvalOf(db, runId);
    await quiet();
    const times = [await shown, ...watchers.map(({ seen }) => seen.get(name) ?? Infinity)];
    const { createdAt } = await db.approval.findUniqueOrThrow({ where: { id } });

    const decidedAt = Date.now();
    await call(`/approvals/${id}/decision`, { decision: "approve" });
    const started = await until(() =>
      db.event.findFirst({ where: { runId, type: "execution.started" } }),
    );
    rounds.push({
      appearsMs: Math.max(...times) - createdAt.getTime(),
      startsMs: started.at.getTime() - decidedAt,
    });
  }
  await quiet();
  stopping.abort();
  return rounds;
}

async function startWatchers(page: Page, url: string, signal: AbortSignal): Promise<Watcher[]> {
  const [refresh] = await Promise.all([
    page.waitForRequest((request) => "next-action" in request.headers()),
    page.goto(`${url}/approvals`),
  ]);
  const headers = await refresh.allHeaders();
  const render = async (): Promise<string> =>
    (await fetch(refresh.url(), { method: "POST", headers, body: refresh.postData() })).text();

  const watchers = Array.from({ length: WATCHERS - 1 }, () => new Watcher(render));
  for (const watcher of watchers) {
    const listening = { headers: { cookie: headers.cookie ?? "" }, signal };
    const stream = await fetch(`${url}/api/internal/live`, listening);
    watcher.follow(stream).catch(() => undefined);
  }
  return watchers;
}
