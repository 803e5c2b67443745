import type { Context } from "@/lib/platform/context";
import { keeperOf, type Tx } from "@/lib/platform/db";

/** Runs `work` while nothing else looks at or changes the versions of these hosts. */
export async function inTurn<T>(
  ctx: Context,
  hosts: number | number[],
  work: () => Promise<T>,
): Promise<T> {
  const findAll = (): Promise<number[]> => findKeepers(ctx.db, [hosts].flat());
  const keepers = await findAll();
  // While it waited, a host may have gone to another rule file.
  const done = await queue(ctx, keepers, async () =>
    String(await findAll()) === String(keepers) ? { value: await work() } : undefined,
  );
  return done ? done.value : inTurn(ctx, hosts, work);
}

/** In one order, so that two callers never wait for each other. */
async function findKeepers(db: Tx, ids: number[]): Promise<number[]> {
  const select = { id: true, keeperId: true };
  const hosts = await db.host.findMany({ where: { id: { in: ids } }, select });
  return [...new Set(hosts.map(keeperOf))].sort((a, b) => a - b);
}

function queue<T>(
  { rulebook, peers }: Context,
  keepers: number[],
  work: () => Promise<T>,
): Promise<T> {
  const locks = keepers.map((id) => `rules of ${id}`);
  const turn = Promise.all(keepers.map((id) => rulebook.turns.get(id))).then(() =>
    peers ? peers.exclusively(locks, work) : work(),
  );
  const over = turn.catch(() => undefined);
  for (const id of keepers) rulebook.turns.set(id, over);
  return turn;
}
