// No host is ever deleted, so its runs, incidents and rule versions stay.
import { z } from "zod";
import { BelayError, parseInput, plural, rowId, switchInput } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import {
  formerNamesOf,
  getHost,
  type Host,
  keeperOf,
  recordEvent,
  type Requester,
  type Tx,
} from "@/lib/platform/db";
import { dropUnusedProblem } from "@/lib/policy/rulebook";
import { type Actor, forAdmin, requireRole } from "@/lib/team/auth";
import { nameInput } from "./check-host";

const renameInput = z.object({ hostId: rowId, name: nameInput("The name") });
const retireInput = z.object({ hostId: rowId, isBack: switchInput });

export const renameHost = forAdmin(renameInput, async (tx, actor, { hostId, name }) => {
  const host = await getHost(tx, hostId);
  if (name !== host.name) await storeName(tx, actor, host, name);
});

/** For once the rules use its new name. */
export const forgetFormerNames = forAdmin(
  z.object({ hostId: rowId }),
  async (tx, by, { hostId }) => {
    const names = formerNamesOf(await getHost(tx, hostId));
    await tx.host.update({ where: { id: hostId }, data: { formerNames: null } });
    await recordEvent(tx, { type: "host.names_forgotten", data: { hostId, names }, by });
  },
);

/** With `isBack`, a retired host takes work again. */
export async function retireHost(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const { hostId, isBack } = parseInput(retireInput, input);
  await ctx.transact(async (tx) => setRetired(tx, ctx, actor, await getHost(tx, hostId), !isBack));
}

export async function storeName(tx: Tx, by: Requester, host: Host, name: string): Promise<void> {
  requireNotPractice(host, "renamed");
  await requireFreeName(tx, name);
  const former = new Set([...formerNamesOf(host), host.name].filter((it) => it !== name));
  await tx.host.update({
    where: { id: host.id },
    data: { name, formerNames: [...former].join(" ") },
  });
  const data = { hostId: host.id, from: host.name, to: name };
  await recordEvent(tx, { type: "host.renamed", data, by });
}

export async function setRetired(
  tx: Tx,
  ctx: Context,
  by: Requester,
  host: Host,
  isRetired: boolean,
): Promise<void> {
  const hostId = host.id;
  if (isRetired === (host.retiredAt !== null)) return;
  await recordEvent(tx, {
    type: isRetired ? "host.retired" : "host.restored",
    data: { hostId },
    by,
  });
  if (isRetired) await requireIdle(tx, host);
  await tx.host.update({
    where: { id: hostId },
    data: { retiredAt: isRetired ? new Date() : null },
  });
  await dropUnusedProblem(tx, ctx, keeperOf(host));
}

export async function requireFreeName(tx: Tx, name: string): Promise<void> {
  const other = await tx.host.findUnique({ where: { name } });
  if (!other) return;
  const message = other.retiredAt
    ? `A retired host is named ${name}. Bring it back, rename it, or choose another name.`
    : `A host is already named ${name}. Choose another name.`;
  throw new BelayError("conflict", message);
}

async function requireIdle(tx: Tx, host: Host): Promise<void> {
  requireNotPractice(host, "retired");
  const where = { hostId: host.id };
  const [runs, rules] = [
    await tx.run.count({ where: { ...where, endedAt: null } }),
    await tx.alertRule.count({ where }),
  ];
  if (runs + rules === 0) return;
  const why =
    runs > 0
      ? `has ${plural(runs, "open run")}. Finish or cancel that work first.`
      : `is the host of ${plural(rules, "alert rule")}. Remove those first.`;
  throw new BelayError("conflict", `${host.name} ${why}`);
}

function requireNotPractice({ kind }: Host, what: string): void {
  if (kind === "practice") throw new BelayError("invalid", `The practice host cannot be ${what}.`);
}
