import { expect, it } from "vitest";
import { HIGH_RISK } from "@/lib/engine/guard";
import { scratchServer } from "./guard";

type Rank = "read" | "change" | "harm" | "secret" | "unknown";

/** One test for each line: the guard, with no rules, ranks that command as its list says. */
export function itRanks(lists: Partial<Record<Rank, string>>): void {
  for (const [rank, list] of Object.entries(lists)) {
    it.each(list.trim().split(/\n\s*/))(`${rank}: %s`, async (command) => {
      const { verdict, risk, labels, why } = await scratchServer({}, "").check(command);
      expect(verdict, why).toBe(rank === "read" ? "allow" : "ask");
      if (rank === "change") expect(risk, why).toBeLessThan(HIGH_RISK);
      if (rank === "harm") expect(labels.join(), why).toMatch(/data-loss|outage|lockout/);
      if (rank === "secret" || rank === "unknown") expect(labels).toContain(rank);
    });
  }
}
