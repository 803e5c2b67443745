import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { z } from "zod";
import { BelayError, orBlank, parseInput, rowId, switchInput, typedText } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import {
  getHost,
  type Host,
  type HostKind,
  HostMode,
  recordEvent,
  type Tx,
} from "@/lib/platform/db";
import { fingerprintOf, readRuleSources, requireInReach } from "@/lib/platform/machines";
import { compileChecked, forgetRules, inTurn, reconcile } from "@/lib/policy/rulebook";
import { type Actor, requireRole } from "@/lib/team/auth";
import { getExternalHost } from "./external";
import { checkKubeContext } from "./kube-context";
import { checkSshPlace } from "./ssh-place";

const policyFields = {
  groupName: orBlank(nameInput("The group")).optional(),
  mode: z.enum(HostMode, "The mode must be suggest, supervised or autonomous."),
  maySudo: switchInput,
};

const addInput = z.object({ name: nameInput("The name"), ...policyFields });
const changeInput = z.object({ hostId: rowId, ...policyFields, approversWaive: switchInput });

/** Adds the machine that Belay runs on, with the team's own rule file. */
export function addLocalHost(ctx: Context, actor: Actor, input: unknown): Promise<Host> {
  return addHost(ctx, actor, "local", input);
}

export function addSshHost(ctx: Context, actor: Actor, input: unknown): Promise<Host> {
  return addHost(ctx, actor, "ssh", input);
}

async function addHost(ctx: Context, actor: Actor, kind: HostKind, input: unknown): Promise<Host> {
  requireRole(actor, "admin");
  const { name, ...policy } = parseInput(addInput, input);
  const place = await checkPlace(ctx, kind, input);
  const added = await ctx.transact(async (tx) => {
    if (await tx.host.findUnique({ where: { name } })) {
      throw new BelayError("conflict", `A host is already named ${name}. Choose another name.`);
    }
    const host = await tx.host.create({ data: { name, kind, ...policy, ...place } });
    await recordSaved(tx, actor, host);
    return host;
  });
  await inTurn(ctx, added.id, () => reconcile(ctx, added.id, { origin: "settings", by: actor }));
  return added;
}

/** The practice host's folder and rule file are fixed. Only its other settings can change. */
export async function changeHost(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const { hostId, ...policy } = parseInput(changeInput, input);
  const stored = await getHost(ctx.db, hostId);
  const { kind, rulesFile } = stored;
  if (kind === "practice" && policy.maySudo) {
    throw new BelayError("invalid", "The practice host never uses sudo. Add this machine instead.");
  }
  const place =
    kind === "practice"
      ? { rulesFile, kubeContext: await checkKubeContext(ctx.config, stored, input) }
      : await checkPlace(ctx, kind, input, stored);
  await inTurn(ctx, hostId, async () => {
    await ctx.transact(async (tx) => {
      const host = await tx.host.update({ where: { id: hostId }, data: { ...policy, ...place } });
      await recordSaved(tx, actor, host);
    });
    if (place.rulesFile !== rulesFile)
      await reconcile(ctx, hostId, { origin: "settings", by: actor });
  });
}

/** Names the rule file that the hooks of the team's agents fetch. Blank, they have only their own. */
export async function saveAgentRules(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const named = parseInput(z.object({ rulesFile: orBlank(absolutePath("The rule file")) }), input);
  const rulesFile = named.rulesFile ?? "";
  const { id, rulesFile: before } = await getExternalHost(ctx.db);
  if (rulesFile === before) return;
  if (rulesFile) await compileChecked(await readRuleSources(rulesFile));
  await inTurn(ctx, id, async () => {
    await ctx.transact(async (tx) => {
      await recordSaved(tx, actor, await tx.host.update({ where: { id }, data: { rulesFile } }));
      if (!rulesFile) await forgetRules(tx, ctx, id);
    });
    if (rulesFile) await reconcile(ctx, id, { origin: "settings", by: actor });
  });
}

function nameInput(label: string): z.ZodString {
  return typedText(label, 40)
    .toLowerCase()
    .regex(/^[a-z0-9][a-z0-9._-]*$/, "A name holds only letters, digits, dots and dashes.");
}

function absolutePath(label: string): z.ZodType<string> {
  return typedText(label, 1000)
    .overwrite((path) => path.replace(/^(["'])(.*)\1$/, "$2").replace(/^~(?=\/|$)/, homedir))
    .refine(isAbsolute, `${label} needs a full path, one that starts with / or ~.`)
    .transform((path) => resolve(path));
}

async function checkPlace(
  { config }: Context,
  kind: HostKind,
  input: unknown,
  stored?: Host,
): Promise<Pick<Host, "cwd" | "rulesFile" | "kubeContext">> {
  requireInReach({ kind }, config);
  const place =
    kind === "ssh" ? await checkSshPlace(config, input, stored) : await checkFolder(input);
  const { rulesFile } = parseInput(z.object({ rulesFile: absolutePath("The rule file") }), input);
  // Only a new path must compile, so that an admin can still edit a host whose file is broken.
  if (rulesFile !== stored?.rulesFile) await compileChecked(await readRuleSources(rulesFile));
  const machine = { kind, maySudo: false, address: null, hostKey: null, ...place };
  const kubeContext = await checkKubeContext(config, machine, input, stored);
  return { ...place, rulesFile, kubeContext };
}

async function checkFolder(input: unknown): Promise<{ cwd: string }> {
  const { cwd } = parseInput(z.object({ cwd: absolutePath("The working folder") }), input);
  const found = await stat(cwd).catch(() => null);
  if (found?.isDirectory()) return { cwd: await realpath(cwd) };
  throw new BelayError("invalid", `${cwd} is not a folder that Belay can open. Check the path.`);
}

function recordSaved(tx: Tx, by: Actor, host: Host): Promise<void> {
  const { id: hostId, name, mode, cwd, rulesFile, approversWaive, maySudo } = host;
  const { address, hostKey, groupName, kubeContext } = host;
  const remote = address && hostKey ? { address, fingerprint: fingerprintOf(hostKey) } : {};
  const optional = { group: groupName ?? undefined, kubeContext: kubeContext ?? undefined };
  const always = { hostId, name, mode, cwd, rulesFile, approversWaive, maySudo };
  return recordEvent(tx, { type: "host.saved", data: { ...always, ...remote, ...optional }, by });
}
