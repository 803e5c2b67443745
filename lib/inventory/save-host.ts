import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { z } from "zod";
import { type Actor, requireRole } from "@/lib/auth/roles";
import type { Context } from "@/lib/context";
import { recordEvent } from "@/lib/db/events";
import type { Host } from "@/lib/db/generated/client";
import { HostMode } from "@/lib/db/generated/enums";
import type { Tx } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";
import { readRuleSources } from "@/lib/hosts/rule-file";
import { parseInput, rowId, switchInput, typedText } from "@/lib/input";
import { compileChecked } from "@/lib/rulebook/disk";
import { inTurn, reconcile } from "@/lib/rulebook/reconcile";
import { getHost } from "./hosts";

const modeInput = z.enum(HostMode, "The mode must be suggest, supervised or autonomous.");

const placeInput = z.object({
  cwd: absolutePath("The working folder"),
  rulesFile: absolutePath("The rule file"),
});

const addInput = z.object({
  name: typedText("The name", 40)
    .toLowerCase()
    .regex(/^[a-z0-9][a-z0-9._-]*$/, "A name holds only letters, digits, dots and dashes."),
  mode: modeInput,
  maySudo: switchInput,
});

const changeInput = z.object({
  hostId: rowId,
  mode: modeInput,
  approversWaive: switchInput,
  maySudo: switchInput,
});

/** Adds the machine that Belay runs on, with the team's own rule file. */
export async function addLocalHost(ctx: Context, actor: Actor, input: unknown): Promise<Host> {
  requireRole(actor, "admin");
  const { name, ...policy } = parseInput(addInput, input);
  const place = await checkPlace(input);
  const added = await ctx.transact(async (tx) => {
    if (await tx.host.findUnique({ where: { name } })) {
      throw new BelayError("conflict", `A host is already named ${name}. Choose another name.`);
    }
    const host = await tx.host.create({ data: { name, kind: "local", ...policy, ...place } });
    await recordSaved(tx, actor, host);
    return host;
  });
  await inTurn(ctx, added.id, () => reconcile(ctx, added.id, { origin: "settings", by: actor }));
  return added;
}

/** The practice host keeps its place: only its policy can change. */
export async function changeHost(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const { hostId, ...policy } = parseInput(changeInput, input);
  const { kind, rulesFile } = await getHost(ctx.db, hostId);
  if (kind === "practice" && policy.maySudo) {
    throw new BelayError("invalid", "The practice host never uses sudo. Add this machine instead.");
  }
  const place = kind === "practice" ? { rulesFile } : await checkPlace(input, rulesFile);
  await inTurn(ctx, hostId, async () => {
    await ctx.transact(async (tx) => {
      const host = await tx.host.update({ where: { id: hostId }, data: { ...policy, ...place } });
      await recordSaved(tx, actor, host);
    });
    if (place.rulesFile !== rulesFile)
      await reconcile(ctx, hostId, { origin: "settings", by: actor });
  });
}

function absolutePath(label: string): z.ZodType<string> {
  return typedText(label, 1000)
    .overwrite((path) => path.replace(/^(["'])(.*)\1$/, "$2").replace(/^~(?=\/|$)/, homedir))
    .refine(isAbsolute, `${label} needs a full path, one that starts with / or ~.`)
    .transform((path) => resolve(path));
}

async function checkPlace(
  input: unknown,
  inUse?: string,
): Promise<Pick<Host, "cwd" | "rulesFile">> {
  const { cwd, rulesFile } = parseInput(placeInput, input);
  const found = await stat(cwd).catch(() => null);
  if (!found?.isDirectory()) {
    throw new BelayError("invalid", `${cwd} is not a folder that Belay can open. Check the path.`);
  }
  // A broken edit must not keep an admin from making the host stricter.
  if (rulesFile !== inUse) compileChecked(await readRuleSources(rulesFile));
  return { cwd: await realpath(cwd), rulesFile };
}

function recordSaved(tx: Tx, by: Actor, host: Host): Promise<void> {
  const { id: hostId, name, mode, cwd, rulesFile, approversWaive, maySudo } = host;
  const data = { hostId, name, mode, cwd, rulesFile, approversWaive, maySudo };
  return recordEvent(tx, { type: "host.saved", data, by });
}
