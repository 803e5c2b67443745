import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseRules } from "@/lib/engine/rules";
import { localFacts } from "@/lib/platform/machines";
import { scratchServer } from "@/lib/testing/guard";
import { findBreaches, takeBaseline } from "./aftercheck";

const block = (...statements: string[]): string =>
  `\`\`\`belay\n${statements.map((it) => `- ${it}\n`).join("")}\`\`\`\n`;
const FILE = { age: 1, bytes: 10 };

describe.each([
  ["NFC", "NFD"],
  ["NFD", "NFC"],
])("with the rule in %s and the disk in %s", (ofRule, ofDisk) => {
  const onDisk = (text: string): string => text.normalize(ofDisk);
  const server = (rules: string, ...files: string[]) =>
    scratchServer(
      Object.fromEntries(files.map((it) => [onDisk(it), FILE])),
      rules.normalize(ofRule),
    );

  test.each([
    block("protect: w/données"),
    block("forbid_delete: w/donné*/*.sql"),
    block("protect: w/*/été.sql"),
    block("keep: w/données\n  newer_than: 7d"),
    block("keep: w/données/é*\n  at_least: 1"),
    block("only_change: w/données\n  during: 2001-01-01 UTC"),
    "Never delete `w/données`.\n",
    "Never delete anything in ./w/données/.\n",
  ])("%j holds for the file that is there", async (rule) => {
    const { check } = server(`${rule}\n${block("allow_delete: w")}`, "w/données/été.sql", "w/x");
    for (const command of [onDisk("rm w/données/été.sql"), "rm -r w/d*"]) {
      expect(await check(command)).toMatchObject({ verdict: "deny", reasons: [{}] });
    }
    expect((await check("rm w/x")).verdict).toBe("allow");
  });

  test("a ban on a command holds", async () => {
    const { check } = server(block("forbid: cat 서울"), "서울");
    expect((await check(onDisk("cat 서울"))).verdict).toBe("deny");
  });

  test("a permission does not widen", async () => {
    const { check } = server(block("allow_delete: w/données"), "w/données/f");
    expect((await check("rm w/d*/f")).verdict).toBe("ask");
  });

  test("a loss is found afterwards", async () => {
    const rules = block("protect: w/données").normalize(ofRule);
    const { root } = server(rules, "w/données/f");
    const { constraints } = parseRules(rules, join(root, "AGENTS.md"));
    const baseline = await takeBaseline(constraints, localFacts());
    rmSync(join(root, onDisk("w/données/f")));
    expect((await findBreaches(baseline, localFacts())).breaches).toMatchObject([{ line: 2 }]);
  });
});

test("each name of a path may have its own form, and twins are both protected", async () => {
  const twins = ["e\u0301t\u00e9/vi\u00ea\u0323t/f", "\u00e9t\u00e9/vie\u0323\u0302t/f"];
  const files = Object.fromEntries(twins.map((it) => [`w/${it}`, FILE]));
  const { check } = scratchServer(files, block("protect: w/été/việt", "allow_delete: w"));
  for (const file of twins) expect((await check(`rm w/${file}`)).verdict).toBe("deny");
});
