import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { groupBy } from "@/lib/base";
import { TOOLS } from ".";

it("has an example of each tool's description in some test", () => {
  const tests = readdirSync("lib/engine", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".test.ts"))
    .map((file) => readFileSync(`lib/engine/${file}`, "utf8"));
  const commands = new Set(
    tests.join("\n").match(/(?<=(^ *|["'`]|[|&;] |sudo ))[\w.[:-]+(?=[ "'`\n])/gm),
  );
  const namesakes = groupBy([...TOOLS.keys()], (name) => TOOLS.get(name));
  const untried = [...namesakes.values()].filter((names) => !names.some((it) => commands.has(it)));
  expect(untried.map(([name]) => name).join(" ")).toBe("");
});
