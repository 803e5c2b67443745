import { z } from "zod";
import { type Amounts, exactDollars, isMonth, viewSpend } from "@/lib/team/spend";
import { READERS, type Route, route } from "../route";

const dollars = z.string().describe("US dollars, as an exact decimal.");
const amounts = z.object({ calls: z.int(), billed: dollars, estimated: dollars });
const lines = z.array(amounts.extend({ name: z.string() }));

export const SPEND_ROUTES: Route[] = [
  route({
    method: "GET",
    path: "/spend",
    summary: "Read a month's model spend",
    roles: READERS,
    input: z.object({
      month: z
        .string()
        .refine(isMonth, "month must be written like 2027-01.")
        .optional()
        .describe("Such as `2027-01`. The default is this month."),
    }),
    output: z.object({
      month: z.string(),
      timeZone: z.string(),
      total: amounts,
      caps: z.array(
        z.object({ cap: z.enum(["review", "overall"]), limit: dollars, billed: dollars }),
      ),
      tiers: lines,
      models: lines,
    }),
    async answer({ ctx, input }) {
      const { total, caps, tiers, models, ...spend } = await viewSpend(ctx, input.month);
      return {
        ...spend,
        total: inDollars(total),
        caps: caps.map(({ cap, limit, billed }) => ({
          cap,
          limit: exactDollars(limit),
          billed: exactDollars(billed),
        })),
        tiers: tiers.map((line) => ({ name: line.name, ...inDollars(line) })),
        models: models.map((line) => ({ name: line.name, ...inDollars(line) })),
      };
    },
  }),
];

function inDollars({ calls, billed, estimated }: Amounts): z.output<typeof amounts> {
  return { calls, billed: exactDollars(billed), estimated: exactDollars(estimated) };
}
