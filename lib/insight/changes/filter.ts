import { z } from "zod";
import { DAY_MS, rowId } from "@/lib/base";
import type { Prisma } from "@/lib/platform/db";

/** From a URL, where a part that makes no sense is dropped. */
export const changeFilter = z.object({
  /** `production` takes in all that Belay cannot place, so that a report never hides one. */
  where: z.enum(["production", "known", "anywhere"]).catch("production"),
  host: rowId.optional().catch(undefined),
  environment: z
    .string()
    .trim()
    .toLowerCase()
    .regex(/^[\p{L}\p{N}_-]{1,100}$/u)
    .optional()
    .catch(undefined),
  /** Days in UTC, both included. */
  from: z.iso.date().optional().catch(undefined),
  to: z.iso.date().optional().catch(undefined),
  /** The last step of the page before. */
  before: rowId.optional().catch(undefined),
});

export type ChangeFilter = z.output<typeof changeFilter>;

const PLACES: Record<ChangeFilter["where"], Prisma.ChangeWhereInput> = {
  production: { OR: [{ isProduction: true }, { isProduction: null }] },
  known: { isProduction: true },
  anywhere: {},
};

export function toWhere({
  where,
  host,
  environment,
  from,
  to,
}: ChangeFilter): Prisma.ChangeWhereInput {
  const end = to && to < "9999" ? new Date(Date.parse(to) + DAY_MS) : undefined;
  return {
    ...(environment ? { environments: { contains: ` ${environment} ` } } : PLACES[where]),
    hostId: host,
    at: { gte: from && new Date(from), lt: end },
  };
}

/** The spans that an auditor usually asks for. */
export function listPeriods(now: Date = new Date()): { label: string; from: string; to: string }[] {
  const month = now.getUTCMonth();
  const day = (inMonth: number, date: number): string =>
    new Date(Date.UTC(now.getUTCFullYear(), inMonth, date)).toISOString().slice(0, 10);
  const quarter = month - (month % 3);
  return [
    { label: "This quarter", from: day(quarter, 1), to: day(quarter + 3, 0) },
    { label: "Last quarter", from: day(quarter - 3, 1), to: day(quarter, 0) },
    { label: "Last year", from: day(-12, 1), to: day(0, 0) },
  ];
}
