import { posix } from "node:path";
import type { WalkContext } from "./context";
import { absolute } from "./files/locate";
import { isWithin } from "./paths";

const ROUNDS_PER_WATCHED_PATH = 20;

/**
 * Follows one round for each item, as `for`, `xargs` and `find -exec` do. Past a limit it goes on
 * with only a few of the items left: those whose words name a path that a rule restricts.
 */
export async function followRounds<Item extends string | string[]>(
  at: WalkContext,
  items: readonly Item[],
  round: (item: Item) => Promise<unknown>,
): Promise<void> {
  const { budget, pass } = at.trace;
  let done = 0;
  for (const item of items) {
    if (done > 0 && !budget.mayRepeat) break;
    await round(item);
    done += 1;
  }
  // Loops within loops would multiply these rounds without end.
  if (done === items.length || !budget.admitsExtraRounds()) return;

  // The last round may have run out of steps half way.
  const rest = items.slice(done - 1).map((item) => {
    return { item, paths: [item].flat().map((word) => posix.resolve(absolute(at, word))) };
  });
  for (const watched of await pass.watched()) {
    const meets = (path: string): boolean => isWithin(path, watched) || isWithin(watched, path);
    const urgent = rest.filter(({ paths }) => paths.some(meets));
    for (const { item } of urgent.slice(0, ROUNDS_PER_WATCHED_PATH)) {
      budget.renew();
      await round(item);
    }
  }
}
