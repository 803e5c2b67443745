// A host's settings as they were typed, checked against the machine and its rule file.
import { realpath, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { isAbsolute, resolve } from "node:path";
import { z } from "zod";
import { BelayError, fieldsOf, orBlank, parseInput, switchInput, typedText } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type Host, type HostKind, HostMode } from "@/lib/platform/db";
import { readRuleSources, requireInReach } from "@/lib/platform/machines";
import { compileChecked } from "@/lib/policy/rulebook";
import { checkKubeContext } from "./kube-context";
import { checkSshPlace } from "./ssh-place";

type Place = Pick<Host, "cwd" | "rulesFile" | "kubeContext" | "address" | "hostKey">;

export type HostSettings = Place & Pick<Host, "mode" | "maySudo" | "approversWaive" | "groupName">;

export const modeInput = z.enum(HostMode, "The mode must be suggest, supervised or autonomous.");

const policyInput = z.object({
  groupName: orBlank(nameInput("The group")).optional(),
  mode: modeInput,
  maySudo: switchInput,
  approversWaive: switchInput,
});

/** The practice host's folder and rule file are fixed. Only its other settings can change. */
export async function checkHost(
  ctx: Context,
  kind: HostKind,
  input: unknown,
  stored?: Host,
): Promise<HostSettings> {
  const { groupName = stored?.groupName ?? null, ...policy } = parseInput(policyInput, input);
  if (stored?.kind !== "practice")
    return { ...policy, groupName, ...(await checkPlace(ctx, kind, input, stored)) };
  if (policy.maySudo)
    throw new BelayError("invalid", "The practice host never uses sudo. Add this machine instead.");
  const { cwd, rulesFile, address, hostKey } = stored;
  const kubeContext = await checkKubeContext(ctx.config, stored, input);
  return { ...policy, groupName, cwd, rulesFile, address, hostKey, kubeContext };
}

/** Only a new path must compile, so that an admin can still edit a host whose file is broken. */
export async function checkRulesFile(typed: unknown, stored?: string): Promise<string> {
  const rulesFile = parseInput(absolutePath("The rule file"), typed);
  if (rulesFile !== stored) await compileChecked(await readRuleSources(rulesFile));
  return rulesFile;
}

export function nameInput(label: string): z.ZodString {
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
): Promise<Place> {
  requireInReach({ kind }, config);
  const place =
    kind === "ssh" ? await checkSshPlace(config, input, stored) : await checkFolder(input);
  const rulesFile = await checkRulesFile(fieldsOf(input).rulesFile, stored?.rulesFile);
  const machine = { kind, maySudo: false, ...place };
  const kubeContext = await checkKubeContext(config, machine, input, stored);
  return { ...place, rulesFile, kubeContext };
}

async function checkFolder(input: unknown): Promise<Pick<Host, "cwd" | "address" | "hostKey">> {
  const { cwd } = parseInput(z.object({ cwd: absolutePath("The working folder") }), input);
  const found = await stat(cwd).catch(() => null);
  if (found?.isDirectory()) return { cwd: await realpath(cwd), address: null, hostKey: null };
  throw new BelayError("invalid", `${cwd} is not a folder that Belay can open. Check the path.`);
}
