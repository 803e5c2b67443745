import { z } from "zod";
import { fieldsOf, orBlank, parseInput, rowId } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import {
  getHost,
  type Host,
  type HostKind,
  recordEvent,
  type Requester,
  type Tx,
} from "@/lib/platform/db";
import { fingerprintOf } from "@/lib/platform/machines";
import { inTurn, pointAt, takeUpRules } from "@/lib/policy/rulebook";
import { type Actor, requireRole } from "@/lib/team/auth";
import { checkHost, checkRulesFile, type HostSettings, nameInput } from "./check-host";
import { getExternalHost } from "./external";
import { requireFreeName } from "./rename-and-retire";

/** Adds the machine that Belay runs on, with the team's own rule file. */
export function addLocalHost(ctx: Context, actor: Actor, input: unknown): Promise<Host> {
  return addHost(ctx, actor, "local", input);
}

export function addSshHost(ctx: Context, actor: Actor, input: unknown): Promise<Host> {
  return addHost(ctx, actor, "ssh", input);
}

async function addHost(ctx: Context, actor: Actor, kind: HostKind, input: unknown): Promise<Host> {
  requireRole(actor, "admin");
  const name = parseInput(nameInput("The name"), fieldsOf(input).name);
  const settings = await checkHost(ctx, kind, input);
  const host = await ctx.transact((tx) => createHost(tx, ctx, actor, { name, kind }, settings));
  await takeUpRules(ctx, host, actor);
  return host;
}

export async function changeHost(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const stored = await getHost(ctx.db, parseInput(rowId, fieldsOf(input).hostId));
  await save(ctx, actor, stored, await checkHost(ctx, stored.kind, input, stored));
}

/** Names the rule file that the hooks of the team's agents fetch. Blank, they have only their own. */
export async function saveAgentRules(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const typed = parseInput(
    orBlank(z.string("The rule file is missing.")),
    fieldsOf(input).rulesFile,
  );
  const stored = await getExternalHost(ctx.db);
  const rulesFile = typed === null ? "" : await checkRulesFile(typed, stored.rulesFile);
  if (rulesFile !== stored.rulesFile) await save(ctx, actor, stored, { rulesFile });
}

async function save(
  ctx: Context,
  by: Actor,
  stored: Host,
  settings: Partial<HostSettings>,
): Promise<void> {
  const { id } = stored;
  const host = await inTurn(ctx, id, () =>
    ctx.transact((tx) => storeHost(tx, ctx, by, id, settings)),
  );
  if (host.rulesFile && host.rulesFile !== stored.rulesFile) await takeUpRules(ctx, host, by);
}

export async function createHost(
  tx: Tx,
  ctx: Context,
  by: Requester,
  identity: Pick<Host, "name" | "kind">,
  settings: HostSettings,
): Promise<Host> {
  await requireFreeName(tx, identity.name);
  const { id } = await tx.host.create({ data: { ...identity, cwd: settings.cwd, rulesFile: "" } });
  return storeHost(tx, ctx, by, id, settings);
}

/** If its rule file changes, this needs the host's turn, and `takeUpRules` afterwards. */
export async function storeHost(
  tx: Tx,
  ctx: Context,
  by: Requester,
  id: number,
  { rulesFile, ...settings }: Partial<HostSettings>,
): Promise<Host> {
  const before = await tx.host.update({ where: { id }, data: settings });
  const host = { ...before, rulesFile: rulesFile ?? before.rulesFile };
  // First, as recording locks out other writers, who might be moving the same file.
  await recordSaved(tx, by, host);
  if (host.rulesFile !== before.rulesFile) await pointAt(tx, ctx, id, host.rulesFile);
  return tx.host.findUniqueOrThrow({ where: { id } });
}

function recordSaved(tx: Tx, by: Requester, host: Host): Promise<void> {
  const { id: hostId, name, mode, cwd, rulesFile, approversWaive, maySudo } = host;
  const { address, hostKey, groupName, kubeContext } = host;
  const remote = address && hostKey ? { address, fingerprint: fingerprintOf(hostKey) } : {};
  const optional = { group: groupName ?? undefined, kubeContext: kubeContext ?? undefined };
  const always = { hostId, name, mode, cwd, rulesFile, approversWaive, maySudo };
  return recordEvent(tx, { type: "host.saved", data: { ...always, ...remote, ...optional }, by });
}
