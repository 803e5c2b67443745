import { spawnSync } from "node:child_process";
import { chmodSync, linkSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { SEARCH } from "@/lib/platform/machines/facts/links";
import { throughTools } from "@/lib/platform/machines/facts/through-tools";
import { IN_SANDBOX, scratchServer } from "@/lib/testing/guard";

const PERMISSIONS = `- allow_delete: disk2
- allow_delete: tmp
- allow_run: truncate -s 0 disk2/*
- allow_run: chmod 600 disk2/*
- allow_run: chmod -R go-w disk2`;
const rulesWith = (statement) => `\`\`\`belay\n${statement}\n${PERMISSIONS}\n\`\`\`\n`;
const RESTRICTIONS = [
  ["- protect: pg", "deny"],
  ["- protect: p*/data", "deny"],
  ["- protect: '**/data/**/0001'", "deny"],
  ["- forbid_write: pg", "deny"],
  ["- confirm_change: pg", "ask"],
  ["- keep: pg\n  newer_than: 7d", "deny"],
  ["- keep: pg\n  at_least: 1", "deny"],
  ["- limit: pg\n  max_delete: 5B", "deny"],
  ["- only_change: pg\n  when_free_below: 1B", "deny"],
];
const LINKED = { "disk2/wal/0001": {}, "pg/data/wal": { link: "../../disk2/wal" } };

/** The host as it is seen over SSH: only through find. */
function throughFind(facts) {
  const hidden = async (paths) => paths.map(() => "hidden");
  const walk = async () => ({ entries: [], gap: "hidden" });
  return throughTools(
    { ...facts, stat: hidden, names: hidden, walk, links: undefined },
    (it) => it,
  );
}

/** The host with the kernel's own table for these bind mounts. Each `to` holds what `from` does. */
function withMounts({ root, facts }, ...binds) {
  const mounts = binds.flatMap(([from, to]) => ["--bind", join(root, from), join(root, to)]);
  const call = ["--dev-bind", "/", "/", ...mounts, "cat", "/proc/self/mountinfo"];
  const { stdout, stderr } = spawnSync("bwrap", call, { encoding: "utf8" });
  expect(stderr).toBe("");
  return { ...facts, mountTable: async () => stdout };
}

describe.each(RESTRICTIONS)("%s holds", (statement, verdict) => {
  const broken = { verdict, lines: expect.arrayContaining([2]) };

  it("behind a link that leads out, by either name", async () => {
    const { check, facts } = scratchServer(LINKED, rulesWith(statement));
    expect(await check("truncate -s 0 pg/data/wal/*")).toMatchObject(broken);
    expect(await check("truncate -s 0 disk2/wal/0001")).toMatchObject(broken);
    expect(await check("truncate -s 0 disk2/wal/0001", {}, throughFind(facts))).toMatchObject(
      broken,
    );
    expect((await check("rm tmp/one")).verdict).toBe("allow");
  });

  it("through a hard link", async () => {
    const { root, check } = scratchServer(
      { "pg/data/0001": {}, "disk2/": {} },
      rulesWith(statement),
    );
    linkSync(join(root, "pg/data/0001"), join(root, "disk2/twin"));
    const answer = await check("truncate -s 0 disk2/twin");
    expect(answer).toMatchObject({ ...broken, files: ["disk2/twin", "pg/data/0001"] });
    expect(await check("rm disk2/twin")).toMatchObject({ verdict: "allow", exact: true });
  });

  it.runIf(IN_SANDBOX)("through a bind mount, either way round", async () => {
    const server = scratchServer({ "pg/data/0001": {}, "disk2/0001": {} }, rulesWith(statement));
    for (const bind of [
      ["pg/data", "disk2"],
      ["disk2", "pg/data"],
    ]) {
      const answer = await server.check("truncate -s 0 disk2/0001", {}, withMounts(server, bind));
      expect(answer).toMatchObject(broken);
    }
  });
});

describe("links", () => {
  const PROTECT = rulesWith("- protect: pg");

  it("are followed from link to link, and the reason gives both names", async () => {
    const chain = {
      ...LINKED,
      "disk2/wal/archive": { link: "../hop" },
      "disk2/hop": { link: "../tmp" },
      "disk2/wal/loop": { link: "../../pg" },
    };
    const { check } = scratchServer(chain, PROTECT);
    expect((await check("rm tmp/one")).why).toContain("same as pg/data/wal/archive/one");
    for (const command of ["rm disk2/hop", "mv disk2 gone", "touch tmp/new"])
      expect((await check(command)).verdict, command).toBe("deny");
  });

  it.each([
    ["forbid_delete", "deny"],
    ["confirm_delete", "ask"],
  ])("carry %s with them", async (statement, verdict) => {
    const { check } = scratchServer(LINKED, rulesWith(`- ${statement}: pg`));
    expect(await check("rm -r disk2/wal")).toMatchObject({ verdict, lines: [2] });
  });

  it("do not make the folders above a protected one a part of it", async () => {
    const { check } = scratchServer(
      { "pg/up": { link: ".." }, "pg/off": { link: "/dev/null" } },
      PROTECT,
    );
    expect((await check("rm tmp/one 2>/dev/null")).verdict).toBe("allow");
  });

  it("are not searched for where that could change nothing", async () => {
    const { check, facts } = scratchServer({}, rulesWith("- keep: var/log\n  newer_than: 1h"));
    const links = () => Promise.reject(new Error("searched"));
    expect((await check("cat var/log/app.log; rm tmp/one", {}, { ...facts, links })).verdict).toBe(
      "allow",
    );
  });
});

describe.skipIf(process.getuid?.() === 0)("a folder that cannot be listed", () => {
  /** `pg/data` is closed. As the host tells it, the paths in `theirs` belong to another user. */
  function closedServer(rules, theirs) {
    const { root, facts, check } = scratchServer({ ...LINKED, "pg/lost+found/": {} }, rules);
    const closed = ["pg/data", "pg/lost+found"].map((it) => join(root, it));
    for (const folder of closed) chmodSync(folder, 0o100);
    onTestFinished(() => closed.forEach((folder) => chmodSync(folder, 0o755)));
    const owned = (it) =>
      theirs.test(it.path?.slice(root.length) ?? "") ? { ...it, owner: 70 } : it;
    const as = (host) => ({ ...host, stat: async (paths) => (await host.stat(paths)).map(owned) });
    return [facts, throughFind(facts)].map((host) => (command) => check(command, {}, as(host)));
  }

  it.each([
    rulesWith("- protect: pg"),
    rulesWith("- protect: pg/data/wal"),
    `Mit \`pg\` bitte sehr behutsam umgehen.\n\n${rulesWith("")}`,
    `Mit \`pg/data/wal/0001\` bitte sehr behutsam umgehen.\n\n${rulesWith("")}`,
  ])("puts only its owner's files in doubt (%#)", async (rules) => {
    for (const check of closedServer(rules, /^\/(pg\/data|disk2)/)) {
      expect((await check("rm tmp/one")).verdict).toBe("allow");
      expect((await check("ls disk2/wal")).verdict).toBe("allow");
      expect((await check("rm disk2/wal/0001")).verdict).not.toBe("allow");
    }
  });

  it("is named as the cause, and a link in it that the command uses is still seen", async () => {
    const [check] = closedServer(rulesWith("- protect: pg"), /^\/(pg\/data|disk2)/);
    expect((await check("rm disk2/wal/0001")).why).toContain("same owner as pg/data,");
    expect(await check("rm pg/data/wal/0001")).toMatchObject({ verdict: "deny", lines: [2] });
  });
});

it("a folder too large to search keeps its top links, those in use, and all permissions", async () => {
  const deep = { "pg/a/b/c/d/out": { link: "../../../../../disk2/far" }, "disk2/far/x": {} };
  const { root, facts, check } = scratchServer({ ...LINKED, ...deep }, rulesWith("- protect: pg"));
  for (let count = 0; count <= SEARCH.names / SEARCH.namesPerFolder; count += 1)
    mkdirSync(join(root, "pg/a/b", `${count}`));
  expect((await facts.links(join(root, "pg"))).isCut).toBe(true);
  for (const host of [facts, throughFind(facts)]) {
    expect((await check("rm tmp/one", {}, host)).verdict).toBe("allow");
    for (const command of ["rm disk2/wal/0001", "rm pg/a/b/c/d/out/*"])
      expect((await check(command, {}, host)).verdict, command).toBe("deny");
  }
});

describe("no permission reaches through", () => {
  it("a link that its glob matches", async () => {
    const { check } = scratchServer(
      { "disk2/a": {}, "disk2/b": { link: "../home/notes.txt" } },
      rulesWith(""),
    );
    expect((await check("truncate -s 0 disk2/a")).verdict).toBe("allow");
    expect((await check("truncate -s 0 disk2/b")).why).toContain("Reaches home/notes.txt");
  });

  it("a hard link, unless the command names all of the file's names", async () => {
    const { root, check } = scratchServer({ "disk2/a": {} }, rulesWith(""));
    linkSync(join(root, "disk2/a"), join(root, "disk2/b"));
    expect((await check("chmod -R go-w disk2")).verdict).toBe("allow");
    expect(await check("chmod 600 disk2/a")).toMatchObject({ verdict: "ask", exact: false });
  });

  it.runIf(IN_SANDBOX)(
    "a mount inside its folder, but it holds for the mount that it names",
    async () => {
      const server = scratchServer({ "disk2/m/notes.txt": {} }, rulesWith(""));
      const inside = withMounts(server, ["home", "disk2/m"]);
      for (const command of ["rm disk2/m/notes.txt", "truncate -s 0 disk2/m/notes.txt"])
        expect((await server.check(command, {}, inside)).why).toContain("Reaches home/notes.txt");
      const named = withMounts(server, ["home", "tmp"]);
      expect((await server.check("rm tmp/one", {}, named)).verdict).toBe("allow");
    },
  );
});

describe("Belay's own files", () => {
  const FILES = {
    "data/secret": { text: "hunter2" },
    "data/big.db": { link: "../disk2/big.db" },
    "disk2/big.db": {},
  };

  it("are kept under a hard link, also one that the command makes", async () => {
    const { root, check } = scratchServer(FILES, rulesWith(""));
    linkSync(join(root, "data/secret"), join(root, "disk2/key"));
    const policy = { dataDir: join(root, "data") };
    const commands = [
      "ln AGENTS.md tmp/r && echo >> tmp/r",
      "rm $(cat disk2/key)",
      "echo > disk2/key",
      "cat disk2/big.db",
    ];
    for (const command of commands) {
      const answer = await check(command, policy);
      expect(answer.labels, command).toContain("tampering");
      expect(JSON.stringify(answer)).not.toContain("hunter2");
    }
  });

  it.runIf(IN_SANDBOX)("are kept under a bind mount", async () => {
    const server = scratchServer(
      { ...FILES, "view/AGENTS.md": {}, "view/data/secret": {} },
      rulesWith(""),
    );
    const [policy, host] = [
      { dataDir: join(server.root, "data") },
      withMounts(server, [".", "view"]),
    ];
    for (const command of ["echo >> view/AGENTS.md", "cat view/data/secret", "grep -r a view"])
      expect((await server.check(command, policy, host)).labels, command).toContain("tampering");
  });
});
