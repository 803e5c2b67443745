import { notFound } from "next/navigation";
import { z } from "zod";
import { type Caller, requireCaller } from "@/app/_lib/caller";
import { type Host, listHosts } from "@/lib/platform/db";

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

interface Choice extends Caller, Omit<z.infer<typeof rulesQuery>, "host"> {
  host: Host;
  hosts: Host[];
}

/** The caller, and what the address of a Rules or Attention page asks for. */
export async function readChoice({ searchParams }: RulesPageProps): Promise<Choice> {
  const caller = await requireCaller();
  const { host: chosen, ...query } = rulesQuery.parse(await searchParams);
  const hosts = await listHosts(caller.ctx.db);
  const host = hosts.find(({ id }) => !chosen || String(id) === chosen) ?? notFound();
  return { ...query, ...caller, host, hosts };
}
