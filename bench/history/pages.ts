import { readdirSync } from "node:fs";
import type { Tx } from "@/lib/platform/db";
import { percentile, timed } from "../report";

const WARM_UPS = 3;
/** With fewer, three pauses of the garbage collector would decide the 95th percentile. */
const LOADS = 200;

const FILTERED = [
  "/runs?q=nowhere",
  "/runs?status=failed&host=1",
  "/runs?before=5000",
  "/incidents?status=resolved",
  "/changes?where=known&host=150",
  "/changes?environment=nowhere",
  "/changes?to=2020-01-01",
  "/settings/hosts?q=web-19&show=troubled",
  "/settings/hosts/150",
  "/audit?kind=people",
  "/audit?person=model",
  "/audit?to=2020-01-01",
];
const ROUTES = ["runs", "runs?status=stopped", "approvals", "incidents", "spend"];

/** Every page without an id, a run and an incident, filters that find little, and the API's lists. */
export async function listPaths(db: Tx): Promise<string[]> {
  const pages = readdirSync("app/(dashboard)", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith("/page.tsx") && !file.includes("["))
    .map((file) => `/${file.replace(/\/page\.tsx$/, "")}`);
  const newest = { orderBy: { id: "desc" } } as const;
  const run = await db.run.findFirstOrThrow({ where: { kind: "task" }, ...newest });
  const incident = await db.incident.findFirstOrThrow(newest);
  return [
    ...pages.sort(),
    `/runs/${run.id}`,
    `/incidents/${incident.id}`,
    ...FILTERED,
    ...ROUTES.map((route) => `/api/v1/${route}`),
  ];
}

export interface Visit {
  url: string;
  headers: Record<string, string>;
}

/**
 * The 95th percentile of the time to the last byte, in milliseconds, for each visit. They take
 * turns, so that a busy moment of the machine slows them alike.
 */
export async function timeLoads(visits: Visit[]): Promise<number[]> {
  const series = visits.map((visit) => ({ visit, times: [] as number[] }));
  for (let count = 0; count < WARM_UPS + LOADS; count++)
    for (const { visit, times } of series) times.push(await timed(() => load(visit)));
  return series.map(({ times }) => percentile(times.slice(WARM_UPS), 0.95));
}

async function load({ url, headers }: Visit): Promise<void> {
  const response = await fetch(url, { headers, redirect: "manual" });
  // A page that fails after its first byte still answers 200, with an error's digest.
  if (response.status !== 200 || /\bE\{\\"digest/.test(await response.text()))
    throw new Error(`${url} failed, with status ${response.status}.`);
}
