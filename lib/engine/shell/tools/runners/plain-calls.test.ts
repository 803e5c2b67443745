import { expect, it } from "vitest";
import { scratchServer } from "@/lib/testing/guard";
import { itRanks } from "@/lib/testing/tool-cases";

itRanks({
  read: `
    java -version
    rustc -V
    ssh -V
    psql --version
    pnpm -v
    mise x -- ls tmp
    uv run cat tmp/one`,
  harm: `mise exec -- rm tmp/one`,
  unknown: `
    ./cargo --version
    gradle --version
    cargo +nightly --version
    go version -m tmp/one
    npx cowsay --version
    mise exec node@22 -- ls
    uv run --with cowsay ls
    uv run python tidy.py
    pnpm dlx ls`,
});

const INSTALLED = { "home/.local/share/mise/installs/jq/1.7/": {} };

it.each([
  ["allow", "mise x -- ls", "mise.toml", '# Pins\n[tools]\njq = "1.7"\n'],
  ["allow", "mise x -- ls", ".tool-versions", "jq 1.7\n"],
  ["ask", "mise x -- ls", "mise.toml", '[tools]\njq = "1.8"\n'],
  ["ask", "mise x -- ls", "mise.local.toml", '[env]\njq = "1.7"\n'],
  ["ask", "mise x -- ls", ".config/mise.toml", ""],
  ["ask", "mise x -- ls", ".mise/config.toml", ""],
  ["ask", "uv run ls", "pyproject.toml", ""],
  ["ask", "go version", "go.mod", ""],
  ["ask", "cargo -V", "rust-toolchain.toml", ""],
  ["ask", "yarn -v", ".yarnrc.yml", ""],
])("%s: %s below %s", async (expected, command, file, text) => {
  const { check } = scratchServer({ ...INSTALLED, [file]: { text } }, "");
  const { verdict, why } = await check(`cd tmp && ${command}`);
  expect(verdict, why).toBe(expected);
});
