// Long work that is written once, and run either at once or with pauses for other requests.
import { setImmediate, setTimeout } from "node:timers/promises";

/** Work that yields wherever it may be paused. */
export type Steps<Result> = Generator<void, Result, void>;

const SLICE_MS = 10;
const OVERRUN_MS = 30;

export function atOnce<Result>(steps: Steps<Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export async function inSlices<Result>(steps: Steps<Result>): Promise<Result> {
  for (let began = performance.now(); ;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() - began < SLICE_MS) continue;
    await restAfter(began);
    began = performance.now();
  }
}

/** For work that cannot be paused, such as a query of SQLite. Others have their turn around it. */
export async function inOnePiece<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  await setImmediate();
  const began = performance.now();
  const result = await work();
  await restAfter(began);
  return result;
}

/** An answer takes several turns of the event loop, so one that has waited long is given them all. */
function restAfter(began: number): Promise<void> {
  return performance.now() - began > OVERRUN_MS ? setTimeout(OVERRUN_MS) : setImmediate();
}

/** `map`, with a step for each item. */
export function* each<Item, Result>(
  items: Item[],
  work: (item: Item, index: number) => Result,
): Steps<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) {
    results.push(work(item, index));
    yield;
  }
  return results;
}

/** `flatMap`, with a step for each item. */
export function* flatEach<Item, Result>(
  items: Item[],
  work: (item: Item, index: number) => Result | Result[],
): Steps<Result[]> {
  const results: Result[] = [];
  for (const [index, item] of items.entries()) {
    const found = work(item, index);
    if (Array.isArray(found)) for (const it of found) results.push(it);
    else results.push(found);
    yield;
  }
  return results;
}
