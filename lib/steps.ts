// Long work that is written once, and run either at once or with pauses for other requests.
import { setImmediate as yieldToOthers } from "node:timers/promises";

/** Work that yields wherever it may be paused. */
export type Steps<Result> = Generator<void, Result, void>;

/** For between two pieces of work that cannot be paused. Awaiting SQLite lets nobody else in. */
export { yieldToOthers };

const SLICE_MS = 10;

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
    await yieldToOthers();
    began = performance.now();
  }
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
