import { notFound } from "next/navigation";
import { z } from "zod";
import { requireCaller } from "@/app/_lib/caller";
import type { Context } from "@/lib/platform/context";
import { type Host, listHosts } from "@/lib/platform/db";
import { type Actor, hasRole } from "@/lib/team/auth";

export type RulesPageProps = { searchParams: Promise<unknown> };

const text = z.string().optional().catch(undefined);
const number = z.coerce.number().int().optional().catch(undefined);
const rulesQuery = z.object({
  host: text,
  file: text,
  about: text,
  line: number,
  page: number,
  id: number,
  show: text,
});

interface Choice extends Omit<z.infer<typeof rulesQuery>, "host"> {
  ctx: Context;
  actor: Actor;
  isAdmin: boolean;
  host: Host;
  hosts: Host[];
}

/** The caller, and what the address of a Rules or Attention page asks for. */
export async function readChoice({ searchParams }: RulesPageProps): Promise<Choice> {
  const { ctx, actor } = await requireCaller();
  const { host: chosen, ...query } = rulesQuery.parse(await searchParams);
  const hosts = await listHosts(ctx.db);
  const host = hosts.find(({ id }) => !chosen || String(id) === chosen) ?? notFound();
  return { ...query, ctx, actor, isAdmin: hasRole(actor, "admin"), host, hosts };
}
