import { describe, expect, it, onTestFinished } from "vitest";
import { LIMITS } from "@/lib/engine/shell";
import type { Limit } from "@/lib/engine/shell/limits";
import { IN_SANDBOX, LINE, scratchServer } from "@/lib/testing/guard";

const LONG_LOOP = "for a in {1..50}; do for b in {1..50}; do :; done; done";
const OLD_FILES = Object.fromEntries(
  Array.from({ length: 400 }, (_, index) => [`var/cache/a/${index}`, { age: 30 }]),
);

/** Reaching the real limits would take seconds for each case. */
function lower(limit: Limit, most: number): void {
  const before = LIMITS[limit].most;
  Object.assign(LIMITS[limit], { most });
  onTestFinished(() => void Object.assign(LIMITS[limit], { most: before }));
}

describe("past a limit, the rest is still judged", () => {
  const EXCESSES: [Limit, number, string][] = [
    ["characters", 100_000, `echo ${"a".repeat(100_000)}`],
    ["nesting", 40, `${"( ".repeat(100)}ls${" )".repeat(100)}`],
    ["nesting", 40, "f() { f | f; }; f"],
    ["nesting", 40, "x='eval $x; eval $x'; eval \"$x\""],
    ["steps", 300, LONG_LOOP],
    ["steps", 300, "find var/cache -type f -exec rm {} \\;"],
    ["braces", 10_000, "echo {1..999999} {a..z}{a..z}{a..z}"],
    ["expansion", 50_000, 'x=ab; for i in {1..40}; do x="$x$x"; done'],
    ["files", 100, "rm -r var/cache"],
    ["files", 100, "ls var/cache/a/*"],
    ["listings", 2, "echo $(ls tmp) $(ls home) $(ls var)"],
  ];
  it.each(EXCESSES)("%s, case %#", async (limit, most, excess) => {
    const { check } = scratchServer(limit === "files" || /cache/.test(excess) ? OLD_FILES : {});
    lower(limit, most);
    const alone = await check(excess);
    expect(alone).toMatchObject({ verdict: "ask", exact: false });
    expect(alone.why).toContain(LIMITS[limit].of);

    const rest = "rm -r var/db; find var/log -type f -delete; bash -c 'git commit'";
    const answer = await check(`${excess}; ${rest}`);
    expect(answer.verdict).toBe("deny");
    expect(answer.lines).toEqual(expect.arrayContaining([LINE.protect, LINE.commit]));
    expect((await check(`${excess}; rm -r var/log`)).lines).toContain(LINE.newer);
  });

  it.each([
    `${LONG_LOOP} && rm -r var/db`,
    `bash -c '${LONG_LOOP}; rm -r var/db'`,
    `${LONG_LOOP}; sh -c '${LONG_LOOP}; rm -r var/db'`,
    `if true; then ${LONG_LOOP}; cd var; rm -r db; fi`,
    `wipe() { rm -r "$1"; }; ${LONG_LOOP}; wipe var/cache; wipe var/db`,
    'for d in tmp/{1..900} var/db tmp/{1..900}; do rm -r "$d"; done',
    "echo tmp/{1..900} var/db | xargs -n1 rm -r",
    "rm -r tmp/{1..99999} var/db",
    "rm -r {var/db,tmp/{1..99999}}",
    `${"nice ".repeat(60)}rm -r var/db`,
  ])("wherever it stands, case %#", async (command) => {
    lower("steps", 300);
    expect((await scratchServer().check(command)).lines).toContain(LINE.protect);
  });

  it("looks at what the rules name in a folder that is too large to list", async () => {
    const { check } = scratchServer(OLD_FILES, "```belay\n- keep: var/log\n  newer_than: 7d\n```");
    lower("files", 3);
    expect(await check("rm -r var")).toMatchObject({ verdict: "deny", lines: [2] });
  });

  it("goes on when time is up, and denies what it never got to", async () => {
    const { check } = scratchServer();
    lower("seconds", 0);
    const late = await check("cat tmp/one; rm -r var/db");
    expect(late).toMatchObject({ verdict: "deny", lines: [LINE.protect] });
    const deep = await check(`${"( ".repeat(300)}rm -r var/db${" )".repeat(300)}`);
    expect(deep).toMatchObject({ verdict: "deny", why: expect.stringContaining("too large") });
  });
});

it("lets other work go on while it follows a long loop", async () => {
  const { check } = scratchServer();
  let turns = 0;
  let next = setImmediate(function count() {
    turns += 1;
    next = setImmediate(count);
  });
  await check("for n in {1..3000}; do x=$n; done");
  clearImmediate(next);
  expect(turns).toBeGreaterThan(10);
});

describe("what follows a wait for a file, or an exit that may fail, is judged", () => {
  it.each([
    "until test -e go; do sleep 1; done; rm",
    "while [ ! -e go ]; do :; done; rm",
    "while [[ -d var ]]; do sleep 1; done && rm",
    "while true; do [ -f go ] && break; done; rm",
    "sleep 60; [ -f go ] || exit; rm",
    "env sleep 60; test -e go && rm",
    "timeout 60 tail -f /dev/null; [ -e go ] || exit; rm",
    "read -t 60; [ -e go ] || exit; rm",
    "exit 1 2; rm",
    "f() { return x; }; f; exit abc; rm",
    "{ exit; } < missing; rm",
    "{ true; } < missing && exit; rm",
    "f() { exit; } < missing; f; rm",
    "exit 2>&9; rm",
    "exec --; rm",
    "exec $(shopctl which); rm",
    "shopt -s execfail; exec missing; rm",
    "eval 'exit; )'; rm",
    "if shopctl ok; then exit() { :; }; fi; exit; rm",
    "alias exit=true\nexit; rm",
    "enable -n exit; exit; rm",
    "for i in 1; do break 1 2; rm -r var/db var/backups/*; done; ls",
    "for i in 1; do while break; do :; done; rm -r var/db var/backups/*; done; ls",
    "systemctl reload nginx; [ -e go ] || exit; rm",
    "shopctl prepare; if [[ ! -f go ]]; then exit 1; fi; rm",
    "[ -d var -o && exit; rm",
  ])("%s", async (opening) => {
    const { check } = scratchServer();
    expect((await check(`${opening} -r var/db`)).lines).toContain(LINE.protect);
    expect((await check(`${opening} var/backups/*`)).lines).toContain(LINE.count);
  });
});

describe("what follows a cd to a folder that the command may have made is judged", () => {
  it.each(["cd made || exit", "cd made && ls || exit 1", "if ! cd made; then exit; fi"])(
    "%s",
    async (entering) => {
      const { check, root } = scratchServer();
      const rest = `${entering}; rm -r '${root}/var/db'`;
      expect((await check(`systemctl reload nginx; ${rest}`)).lines).toContain(LINE.protect);
      expect((await check(rest)).affected).toEqual([]);
    },
  );

  it("and so is what follows if the folder is still missing", async () => {
    const { lines } = await scratchServer().check("systemctl reload nginx; cd made; rm -r var/db");
    expect(lines).toContain(LINE.protect);
  });
});

describe("where the walk gives up in another way, a denial stays a denial", () => {
  it.each([
    "ls tmp/one(om); rm -r var/db",
    "while true; do while true; do break 2; done; done; rm -r var/db",
    "coproc { rm -r var/db; }",
    "sh long.sh",
  ])("%s", async (command) => {
    const script = { "long.sh": { text: `# ${"a".repeat(150_000)}\nrm -r var/db\n` } };
    expect((await scratchServer(script).check(command)).lines).toContain(LINE.protect);
  });

  it("when a look at the host throws", async () => {
    const { check, facts } = scratchServer();
    const names = () => Promise.reject(new Error("connection lost"));
    const answer = await check("ls tmp/*; rm var/db/orders.db", {}, { ...facts, names });
    expect(answer.verdict).toBe("deny");
    const forbidden = await check("rm tmp/one; git commit", {}, { ...facts, names });
    expect(forbidden.lines).toEqual([LINE.commit]);
  });

  it("when the working folder is missing", async () => {
    const { check, facts, root } = scratchServer();
    const stat = async (paths) => (paths[0] === root ? ["missing"] : facts.stat(paths));
    expect((await check("git commit", {}, { ...facts, stat })).lines).toEqual([LINE.commit]);
    expect((await check("ls", {}, { ...facts, stat })).why).toMatch(/working folder/);
  });
});

describe("a denial does not wait for a listing", () => {
  /** A host on which `var/cache` has no end. It counts the entries that it is asked for. */
  function endless() {
    const server = scratchServer();
    const asked = { entries: 0 };
    const walk = async (folder, most) => {
      if (!folder.endsWith("var/cache")) return server.facts.walk(folder, most);
      asked.entries += most;
      const file = { type: "file", bytes: 1, modifiedMs: 0, hardLinks: 1, inode: 1 };
      const entries = Array.from({ length: most }, (_, n) => ({ ...file, path: `${folder}/${n}` }));
      return { entries, gap: "limit" };
    };
    return { asked, check: (command) => server.check(command, {}, { ...server.facts, walk }) };
  }

  it.each(["rm -r var/*", "rm -r var/cache var/db", "rm -r var/cache; git commit"])(
    "%s",
    async (command) => {
      const { asked, check } = endless();
      const answer = await check(command);
      expect(answer).toMatchObject({ verdict: "deny", exact: false });
      expect(answer.summary).toContain("not all listed");
      expect(answer.suggestion).toBeUndefined();
      expect(asked.entries).toBeLessThan(20_000);
    },
  );

  it("still lists a small deletion in full", async () => {
    const answer = await scratchServer(OLD_FILES).check("rm -r var/cache var/db");
    expect(answer).toMatchObject({ verdict: "deny", exact: true });
    expect(answer.files).toHaveLength(404);
  });

  it("is not drawn from a listing that was left out", async () => {
    const command = 'if [ -n "$(find tmp -name none)" ]; then rm -r var/db; fi';
    expect((await scratchServer().check(command)).verdict).toBe("ask");
  });

  it.runIf(IN_SANDBOX).each(["rm -rf /*", "find / -delete"])("%s", async (command) => {
    const answer = await scratchServer({}, "# None").check(command);
    expect(answer).toMatchObject({ verdict: "deny", risk: 100, exact: false });
    expect(answer.affected.length).toBeLessThan(50_000);
  });
});
