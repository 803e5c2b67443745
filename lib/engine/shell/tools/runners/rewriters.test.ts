import { expect, it } from "vitest";
import { block, scratchServer } from "@/lib/testing/guard";

const FILES = { "kept/a.ts": {}, "kept/b.py": {}, "flake.lock": {}, "Cargo.lock": {}, "c.ts": {} };
const RULES = block("protect: kept", "protect: flake.lock", "protect: Cargo.lock");

it.each([
  ["deny", "perl -0pi -e s/a/b/ kept/a.ts"],
  ["deny", "ruby -pi -e 1 kept/a.ts"],
  ["deny", "awk -i inplace 1 kept/a.ts"],
  ["deny", "yq -i kept/a.ts"],
  ["deny", "sd a b c.ts kept/a.ts"],
  ["deny", "echo | sponge kept/a.ts"],
  ["deny", "mac2unix kept/a.ts"],
  ["deny", "echo wq | ed -s kept/a.ts"],
  ["deny", "ex -sc '%s/a/b/|x' kept/a.ts"],
  ["deny", "npx prettier --write kept/a.ts"],
  ["deny", "python -m black kept/b.py"],
  ["ask", "eslint --fix ."],
  ["ask", "prettier -w '**/*.ts'"],
  ["ask", "ruff format"],
  ["ask", "nix flake lock --update-input pkgs"],
  ["ask", "cd tmp && cargo update"],
])("%s, by the rule: %s", async (expected, command) => {
  const { verdict, lines } = await scratchServer(FILES, RULES).check(command);
  expect([verdict, lines.length > 0]).toEqual([expected, true]);
});

it.each([
  "sd -p a b kept/a.ts",
  "prettier --check kept",
  "prettier --write --config kept/a.ts c.ts",
  "black --diff kept",
  "gofmt -w .",
  "cargo update --dry-run",
  "nix flake show",
])("leaves protected files alone: %s", async (command) => {
  expect((await scratchServer(FILES, RULES).check(command)).lines).toEqual([]);
});
