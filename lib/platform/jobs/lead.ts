import type { Store } from "@/lib/platform/db";
import type { Worker } from "./worker";

const LOOK_MS = 2000;

/** Keeps chores running in one process of all. When that ends, another takes them over. */
export function whileLeading(
  { peers }: Store,
  role: string,
  start: () => Worker[],
  lookMs: number = LOOK_MS,
): Worker {
  let chores = peers ? undefined : start();
  let looking: Promise<void> | undefined;

  async function stopChores(): Promise<void> {
    await Promise.all(chores?.map((chore) => chore.stop()) ?? []);
    chores = undefined;
  }
  function look(): void {
    looking ??= peers
      ?.claimLead(role)
      .catch(() => false)
      .then((leads) => (leads ? void (chores ??= start()) : stopChores()))
      .catch(console.error)
      .finally(() => (looking = undefined));
  }

  const timer = peers && setInterval(look, lookMs);
  look();
  return {
    async stop() {
      clearInterval(timer);
      await looking;
      await stopChores();
    },
  };
}
