// The list of hosts, each with what is wrong with it.
import { z } from "zod";
import { listRecentSamples } from "@/lib/agents/tiers";
import { plural } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { formerNamesOf, type Host, type LoadSample, OWN_HOSTS } from "@/lib/platform/db";
import { lastSeen, type RulesInForce } from "@/lib/policy/rulebook";

const PAGE_SIZE = 50;
const NEARLY_FULL_PERCENT = 90;

/** From a URL, where a part that makes no sense is dropped. */
export const hostFilter = z.object({
  q: z.string().max(200).catch(""),
  show: z.enum(["all", "troubled", "retired"]).catch("all"),
  page: z.coerce.number().int().min(1).catch(1),
});

export type HostFilter = z.output<typeof hostFilter>;

export interface HostRow {
  host: Host;
  /** From the last minute. */
  sample?: LoadSample;
  troubles: string[];
}

export interface HostPage {
  rows: HostRow[];
  /** How many the filter finds, and how many pages they fill. */
  found: number;
  pages: number;
}

/** By name, with numbers in their order. */
export async function viewHosts(ctx: Context, { q, show, page }: HostFilter): Promise<HostPage> {
  const { db } = ctx;
  const seen = (await lastSeen(ctx)).filter(({ host }) => host.kind !== "external");
  const samples = await listRecentSamples(
    db,
    seen.map(({ host }) => host.id),
  );
  const incidents = await db.incident.groupBy({
    by: "hostId",
    where: { resolvedAt: null },
    _count: true,
  });
  const retired =
    show === "retired"
      ? await db.host.findMany({ where: { ...OWN_HOSTS, retiredAt: { not: null } } })
      : undefined;

  const all: HostRow[] =
    retired?.map((host) => ({ host, troubles: [] })) ??
    seen.map(({ host, inForce }) => {
      const sample = samples.get(host.id);
      const open = incidents.find(({ hostId }) => hostId === host.id)?._count ?? 0;
      return { host, sample, troubles: listTroubles(host, inForce, open, sample) };
    });
  const words = q.toLowerCase().split(/\s+/);
  const { compare } = new Intl.Collator("en", { numeric: true });
  const rows = all
    .filter(
      ({ host, troubles }) => (show !== "troubled" || troubles.length > 0) && holdsAll(host, words),
    )
    .sort((a, b) => compare(a.host.name, b.host.name));
  const pages = Math.max(1, Math.ceil(rows.length / PAGE_SIZE));
  const start = (Math.min(page, pages) - 1) * PAGE_SIZE;
  return { rows: rows.slice(start, start + PAGE_SIZE), found: rows.length, pages };
}

function listTroubles(
  host: Host,
  rules: RulesInForce,
  incidents: number,
  sample?: LoadSample,
): string[] {
  return [
    host.kind === "ssh" && !sample && "Not responding",
    (sample?.diskPercent ?? 0) >= NEARLY_FULL_PERCENT && "Disk nearly full",
    incidents > 0 && plural(incidents, "open incident"),
    (rules.problem !== undefined || rules.rules.skipped.length > 0) && "Broken rules",
    rules.pending !== undefined && "Rules wait for an admin",
  ].filter((it) => it !== false);
}

function holdsAll(host: Host, words: string[]): boolean {
  const { name, address, groupName, kubeContext, mode, rulesFile } = host;
  const text = [
    name,
    ...formerNamesOf(host),
    address,
    groupName,
    kubeContext,
    mode,
    rulesFile,
  ].join(" ");
  return words.every((word) => text.toLowerCase().includes(word));
}
