// Adds many hosts at once, from the ssh config of the user that runs Belay.
import { z } from "zod";
import { BelayError, batchesOf, fieldsOf, isBelayError, parseInput, plural } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { listKnownFingerprints, listSshAliases } from "@/lib/platform/machines";
import { type Actor, requireRole } from "@/lib/team/auth";
import { checkRulesFile } from "./check-host";
import { addSshHost } from "./save-host";

/** sshd drops connections once ten are signing in, and they may all pass one jump host. */
export const HOSTS_AT_ONCE = 8;
const MOST_IMPORTED = 500;

const importInput = z.object({
  aliases: z
    .array(z.string())
    .min(1, "Tick at least one host.")
    .max(MOST_IMPORTED, `The limit is ${MOST_IMPORTED} hosts at a time.`),
  fingerprints: z.string().default(""),
});

/** The aliases that no host has as its name or address. */
export async function listImportable({ db }: Context, actor: Actor): Promise<string[]> {
  requireRole(actor, "admin");
  const hosts = await db.host.findMany({ select: { name: true, address: true } });
  const taken = new Set(hosts.flatMap(({ name, address }) => [name, address?.toLowerCase()]));
  return (await listSshAliases()).filter((alias) => !taken.has(alias.toLowerCase()));
}

/** A host is added if its key is in known_hosts or among the fingerprints. The error names the others. */
export async function importSshHosts(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const { aliases, fingerprints } = parseInput(importInput, input);
  const shared = fieldsOf(input);
  await checkRulesFile(shared.rulesFile);
  const problems: string[] = [];
  async function add(alias: string): Promise<void> {
    const fingerprint = [fingerprints, ...(await listKnownFingerprints(alias))].join(" ");
    await addSshHost(ctx, actor, { ...shared, name: alias, address: alias, fingerprint }).catch(
      (error: unknown) => {
        if (!isBelayError(error)) throw error;
        problems.push(`${alias}: ${error.message}`);
      },
    );
  }
  for (const batch of batchesOf(aliases, HOSTS_AT_ONCE)) await Promise.all(batch.map(add));
  if (problems.length === 0) return;
  const added = `Added ${aliases.length - problems.length} of ${plural(aliases.length, "host")}.`;
  throw new BelayError("invalid", [added, ...problems.sort()].join("\n"));
}
