import { join } from "node:path";
import { expect, it } from "vitest";
import { parseRules } from "@/lib/engine/rules";
import { localFacts } from "@/lib/platform/machines";
import { scratchServer } from "@/lib/testing/guard";

const block = (body) => `\`\`\`belay\n${body}\n\`\`\`\n`;
const RULES = block(`- protect: var/db
- protect_table: orders
- protect_service: postgresql
- keep: var/log
  newer_than: 7d
- allow_delete: var/cache
- { tool: shopctl status, does: read, options: --json --since= }
- { tool: shopctl show, does: read, operands: files }
- { tool: shopctl db, does: read, operands: text, options: -v }
- { tool: shopctl db drop, does: destroy, operands: table }
- { tool: shopctl restart, does: change, operands: service }
- { tool: shopctl reindex, does: change }
- { tool: shopctl format, does: change, operands: files }
- { tool: shopctl purge, does: destroy, operands: files }`);
const PROGRAM = { text: "#!/usr/bin/python3\n" };

it.each([
  ["shopctl status", "allow"],
  ["shopctl status --json --since 1h --since=2h | head", "allow"],
  ["/usr/local/bin/shopctl db size", "allow"],
  ["shopctl show var/log/app.log", "allow"],
  ["shopctl purge var/cache/x", "allow"],
  ["shopctl", "ask"],
  ["shopctl migrate", "ask"],
  ["shopctl status reset", "ask"],
  ["shopctl status --fix", "ask"],
  ["shopctl status --js", "ask"],
  ["shopctl status --since --fix", "ask"],
  ['shopctl db "$(hostname)"', "ask"],
  ["shopctl db -v drop scratch", "ask"],
  ["shopctl show home/.ssh/id_rsa", "ask"],
  ["shopctl reindex", "ask"],
  ["shopctl restart nginx", "ask"],
  ["shopctl db drop scratch", "ask"],
  ["shopctl purge", "ask"],
  ["shopctl purge --all var/cache/x", "ask"],
  ["./shopctl status", "ask"],
  ["ssh web1 shopctl status", "ask"],
  ["shopctl db drop orders", "deny"],
  ["./shopctl db drop orders", "deny"],
  ["sudo shopctl restart postgresql", "deny"],
  ["shopctl format var/db", "deny"],
  ["shopctl purge var/log/app.log", "deny"],
  ["shopctl purge var/log/current-db", "deny"],
  ["cd var/db && shopctl purge .", "deny"],
])("%s gives %s", async (command, verdict) => {
  const { check } = scratchServer({ shopctl: PROGRAM }, RULES);
  expect((await check(command)).verdict).toBe(verdict);
});

it("lists the files that a described tool destroys", async () => {
  const result = await scratchServer({}, RULES).check("shopctl purge var/cache");
  expect(result).toMatchObject({ exact: true, files: ["var/cache/deep/y", "var/cache/x"] });
});

it.each([".:/usr/bin", ":/usr/bin"])("is not fooled by the working folder in %s", async (PATH) => {
  const { check, env } = scratchServer({ shopctl: PROGRAM }, RULES);
  expect((await check("shopctl status", {}, localFacts({ ...env, PATH }))).verdict).toBe("ask");
});

it("holds a full path to that program alone, and still follows a script", async () => {
  const script = { text: "#!/bin/sh\nrm var/db/orders.db\n" };
  const files = { "bin/shopctl": PROGRAM, shopctl: PROGRAM, "bin/report": script };
  const { check, root, constraints } = scratchServer(files, RULES);
  const described = ["bin/shopctl", "bin/report"].map((path) => {
    return { ...constraints.find((it) => it.kind === "tool"), program: join(root, path) };
  });
  const policy = { constraints: [constraints[0], ...described] };
  expect((await check("bin/shopctl status", policy)).verdict).toBe("allow");
  expect((await check("./shopctl status", policy)).verdict).toBe("ask");
  expect((await check("bin/report status", policy)).verdict).toBe("deny");
});

it("does not trust a description behind a fence", async () => {
  const { check, root } = scratchServer({}, RULES);
  expect((await check("shopctl status", { fence: root })).verdict).toBe("deny");
});

it.each([
  ["- tool: shopctl status", /line 2: .*Add "does: read"/],
  ["- tool: shopctl\n  does: write", /line 3: .*read, change, destroy/],
  ["- tool: shopctl\n  does: read\n  operands: rows", /line 4: .*files, text, service/],
  ["- tool: shopctl\n  does: read\n  options: json", /line 4: "json" is not an option/],
  ["- tool: shopctl\n  does: read\n  during: Mon UTC", /line 4: "during" does not go/],
  ["- tool: eval\n  does: read", /line 2: Belay judges eval itself/],
  ["- tool: ./shopctl\n  does: read", /line 2: .*full path/],
  ["- tool: shopctl --all\n  does: read", /line 2: "--all" is not a subcommand/],
])("refuses %j", (body, message) => {
  expect(() => parseRules(block(body), "/AGENTS.md")).toThrow(message);
});

it("lets a description add to a tool that Belay knows, and never loosen it", async () => {
  const rules = block(`- protect: var/db
- { tool: rm, does: read, operands: files }
- { tool: cat, does: destroy, operands: files }`);
  const { check } = scratchServer({}, rules);
  expect((await check("rm var/db/orders.db")).verdict).toBe("deny");
  expect((await check("cat var/db/orders.db")).verdict).toBe("deny");
});
