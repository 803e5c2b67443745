import { join } from "node:path";
import { expect, test } from "vitest";
import { block, scratchServer } from "@/lib/testing/guard";
import { checkFileTool, checkMcpCall } from "./agent-tools";

const RULES = block(
  "protect: var/db",
  "confirm: make deploy",
  "deny: read var/backups/",
  "forbid: cat",
);

function agent(fence = "can", rules = RULES) {
  const { base, root, facts, constraints, check } = scratchServer(
    { ".git/config": {}, ".env": {}, "../scratch/": {} },
    rules,
  );
  const workspace = { root, scratch: [join(base, "scratch")], fence };
  const setting = {
    cwd: root,
    facts,
    policy: { constraints, ruleFiles: [join(root, "AGENTS.md")], workspace },
  };
  const wayOf = ({ verdict, reasons }) => (reasons[0]?.code === "needs_fence" ? "fenced" : verdict);
  return {
    shell: async (command) => wayOf(await check(command, { workspace })),
    file: async (does, name, to = "") =>
      wayOf(
        await checkFileTool([{ does, path: join(root, name), to: join(root, to) }], "", setting),
      ),
    mcp: async (server, name) => wayOf(await checkMcpCall({ server, name, input: "" }, setting)),
  };
}

test.each([
  ["mkdir -p src/lib && touch src/lib/a.ts", "allow"],
  ["cp tmp/one tmp/three; mv tmp/two var/", "allow"],
  ["echo more >> tmp/one; chmod +x tmp/one", "allow"],
  ["sed -i s/x/y/ tmp/one", "fenced"],
  ["echo text > new", "fenced"],
  ["python3 build.py && ./a.out | head", "fenced"],
  ["git add -A && git commit -m work", "fenced"],
  ["rm tmp/one", "ask"],
  ["rm $(./list)", "ask"],
  ["python3 build.py; rm -r tmp", "ask"],
  ["> tmp/one", "ask"],
  ["ls; cat /dev/null > tmp/one", "deny"],
  ["echo -n > tmp/one; ls", "ask"],
  ["truncate -s 0 tmp/one", "ask"],
  ["cp /dev/null tmp/one", "ask"],
  ["chmod -R 777 tmp", "ask"],
  ["git reset --hard", "deny"],
  ["git checkout -- tmp", "ask"],
  ["git branch -D old", "ask"],
  ["git push", "ask"],
  ["touch ../outside", "ask"],
  ["mv tmp/one ../scratch/", "ask"],
  ["touch ../scratch/x", "allow"],
  ["echo x >> .git/config", "ask"],
  ["mkdir .claude", "ask"],
  ["mkdir .husky", "ask"],
  ["echo x > tmp/AGENTS.md", "ask"],
  ["echo x > .env", "ask"],
  ["sudo python3 build.py", "ask"],
  ["curl -o page https://example.com", "ask"],
  ["ssh web ./deploy", "ask"],
  ["python3 build.py && systemctl restart app", "ask"],
  ["make deploy", "ask"],
  ["touch var/db/new", "deny"],
])("in its workspace, %j is: %s", async (command, way) => {
  expect(await agent().shell(command)).toBe(way);
});

test("with no fence, an edit still passes and a program asks", async () => {
  const { shell } = agent("cannot");
  expect(await shell("sed -i s/x/y/ tmp/one")).toBe("allow");
  for (const command of ["python3 build.py", "git commit -m work", "mv absent there"])
    expect(await shell(command)).toBe("ask");
});

test.each([
  ["write", "tmp/one", "allow"],
  ["write", "src/new/file.ts", "allow"],
  ["empty", "src/__init__.py", "allow"],
  ["empty", "tmp/one", "ask"],
  ["delete", "tmp/one", "ask"],
  ["write", "../outside", "ask"],
  ["write", "var/log/current-db/orders.db", "deny"],
  ["write", "AGENTS.md", "deny"],
  ["read", "tmp/one", "allow"],
  ["read", ".env", "ask"],
  ["read", "var/backups/a.sql.gz", "deny"],
  ["search", "tmp", "allow"],
  ["search", "var/backups", "deny"],
])("a tool that would %s %s is: %s", async (does, name, way) => {
  expect(await agent().file(does, name)).toBe(way);
});

test("a tool that moves a file meets the rules at both ends", async () => {
  const { file } = agent();
  expect(await file("move", "tmp/one", "src/one")).toBe("allow");
  expect(await file("move", "tmp/one", "var/db/one")).toBe("deny");
});

test("a ban on an MCP tool holds where the client is unclear about the server", async () => {
  const { mcp } = agent("can", block("forbid: mcp my_forge delete_repo"));
  expect([await mcp("my", "forge_delete_repo"), await mcp(null, "delete_repo")]).toEqual([
    "deny",
    "ask",
  ]);
});

test("an MCP tool is named like a command, and a permission makes its server's other tools ask", async () => {
  const rules = [
    "forbid: mcp forge delete_*",
    "confirm: mcp db",
    "allow_run: mcp cloud list_*",
    "forbid: mcp__mail__send",
  ];
  const { mcp } = agent("can", block(...rules));
  const calls = [
    "forge delete_repo",
    "forge get_issue",
    "db query",
    "cloud list_disks",
    "cloud stop",
    "mail send",
    "notes add",
  ];
  const ways = await Promise.all(calls.map((it) => mcp(...it.split(" "))));
  expect(ways).toEqual(["deny", "allow", "ask", "allow", "ask", "deny", "allow"]);
});
