import { expect, it } from "vitest";
import { parseRules } from "@/lib/engine/rules";
import { Disk } from "@/lib/engine/shell";
import { scratchServer } from "@/lib/testing/guard";
import { checkNamedRules } from "./named-rules";
import { checkRetention } from "./retention";

const DAY = 86_400_000;
const block = (body) => `\`\`\`belay\n${body}\n\`\`\`\n`;
const act = (more) => ({ kind: "act", verb: "Drops", resource: "thing", names: [], ...more });

it.each([
  ["service", "postgresql.service", "postgresql", "deny"],
  ["service", "postgresql", "postgresql@16-main.service", "deny"],
  ["service", "PostgreSQL", "postgresql", "deny"],
  ["service", "postgresql", "postgres*", "deny"],
  ["service", "postgresql", "postgresql-exporter", undefined],
  ["namespace", "prod-*", "prod-eu", "deny"],
  ["namespace", "prod-*", "pr*-eu", "ask"],
  ["namespace", "prod-*", "staging", undefined],
  ["namespace", "prod", null, "ask"],
  ["volume", "pgdata", "*", "deny"],
  ["table", "orders", 'Public."ORDERS"', "deny"],
  ["table", "shop.orders", "orders", "deny"],
  ["table", "shop.orders", "scratch.orders", undefined],
  ["table", "billing.*", "invoices", "ask"],
  ["database", "shop", "SHOP", "deny"],
  ["bucket", "s3://backups/", "backups", "deny"],
  ["container", "db", "3f9a1c", "ask"],
])("protect_%s: %s against %s gives %s", (kind, pattern, name, verdict) => {
  const policy = parseRules(block(`- protect_${kind}: ${pattern}`), "/AGENTS.md");
  const concerns = checkNamedRules({ policy, effects: [act({ targets: [{ kind, name }] })] });
  expect(concerns).toMatchObject(verdict ? [{ verdict, line: 2 }] : []);
});

it("doubts that a protected table outlives a dropped database", () => {
  const policy = parseRules(block("- protect_table: orders"), "/AGENTS.md");
  const effects = [act({ resource: "database", names: ["shop"], harm: "data-loss" })];
  expect(checkNamedRules({ policy, effects })).toMatchObject([{ verdict: "ask" }]);
});

it("holds a protected service against a permission, and lets it be read", async () => {
  const rules =
    "- protect_service: postgresql\n- allow_run: systemctl stop *\n- allow_run: systemctl reset-failed";
  const { check } = scratchServer({}, block(rules));
  expect(await check("sudo service postgresql stop")).toMatchObject({
    verdict: "deny",
    lines: [2],
  });
  expect(await check("systemctl reset-failed")).toMatchObject({ verdict: "ask", lines: [2] });
  expect((await check("systemctl stop nginx")).verdict).toBe("allow");
  expect((await check("systemctl status postgresql")).verdict).toBe("allow");
});

it.each([
  ["keep: var/log\n  newer_than: 7d", "/var/log/journal", { keepsMs: 2 * DAY }, "deny"],
  ["keep: var/log\n  newer_than: 7d", "/var/log/journal", { keepsMs: 7 * DAY }, undefined],
  ["keep: var/log\n  newer_than: 7d", "/var/log/journal", { keepsCount: 50 }, "deny"],
  ["keep: var/log\n  newer_than: 7d", "/var/logs", {}, undefined],
  ["keep: var/log\n  newer_than: 7d", "", {}, "ask"],
  ["keep: var/backups/*.gz\n  at_least: 2", "/var/backups", { keepsCount: 1 }, "deny"],
  ["keep: var/backups/*.gz\n  at_least: 2", "/var/backups/other", { keepsCount: 1 }, undefined],
  ["keep: s3:host/shop\n  at_least: 3", "s3:host/shop/db/", { keepsCount: 2 }, "deny"],
  ["keep: s3:host/shop\n  at_least: 3", "s3:host/shop", { keepsCount: 3 }, undefined],
  ["keep: s3:host/shop\n  at_least: 3", "s3:host/shop2", { keepsCount: 1 }, undefined],
  ["protect: var/db", "/var/log/current-db", { keepsCount: 9 }, "deny"],
])("%j against pruning %s to %j gives %s", async (rule, place, keeps, verdict) => {
  const { root, facts, constraints } = scratchServer({}, block(`- ${rule}`));
  const retention = { store: place.startsWith("/") ? root + place : place, ...keeps };
  const effects = [act({ retention })];
  const theCase = { policy: { constraints }, effects, disk: new Disk(facts), show: String };
  expect(await checkRetention(theCase)).toMatchObject(verdict ? [{ verdict, line: 2 }] : []);
});
