import { notFound } from "next/navigation";
import { z } from "zod";
import { type Caller, requireCaller } from "@/app/_lib/caller";
import { rowId } from "@/lib/base";
import { type Host, listHosts, listRuledHosts } from "@/lib/platform/db";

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
  rule: text,
});

interface Choice extends Caller, Omit<z.infer<typeof rulesQuery>, "host"> {
  host: Host;
  hosts: Host[];
}

/** The team's agents have rules too, but no planner whose attention could be measured. */
export function readRulesChoice(props: RulesPageProps): Promise<Choice> {
  return readChoice(props, listRuledHosts);
}

/** The caller, and what the address of a Rules or Attention page asks for. */
export async function readChoice(
  { searchParams }: RulesPageProps,
  list: typeof listHosts = listHosts,
): Promise<Choice> {
  const caller = await requireCaller();
  const { host: chosen, ...query } = rulesQuery.parse(await searchParams);
  const hosts = await list(caller.ctx.db);
  const host = hosts.find(({ id }) => !chosen || String(id) === chosen);
  if (host) return { ...query, ...caller, host, hosts };
  const where = { id: rowId.safeParse(chosen).data ?? notFound(), retiredAt: { not: null } };
  const retired = (await caller.ctx.db.host.findUnique({ where })) ?? notFound();
  return { ...query, ...caller, host: retired, hosts: [...hosts, retired] };
}
