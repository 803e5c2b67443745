import { linkSync } from "node:fs";
import { join, relative } from "node:path";
import { describe, expect, test } from "vitest";
import { block, fingerprints, IN_SANDBOX, LINE, scratchServer } from "@/lib/testing/guard";
import { perl, python } from "@/lib/testing/programs";
import { checkByRehearsal } from "./check-rehearsing";

async function rehearsed(command, rules?, prepare?) {
  const { root, facts, constraints } = scratchServer({}, rules);
  prepare?.(root);
  const before = fingerprints(root);
  const policy = {
    constraints,
    ruleFiles: [join(root, "AGENTS.md")],
    dataDir: join(root, "empty"),
  };
  const answer = await checkByRehearsal({ command, cwd: root, facts, policy });
  expect(fingerprints(root)).toEqual(before);
  return {
    ...answer,
    files: answer.affected.map(({ path }) => relative(root, path)),
    line: answer.reasons[0]?.line,
    why: answer.reasons.map(({ message }) => message).join("\n"),
  };
}

describe.runIf(IN_SANDBOX)("a rehearsed program", () => {
  test.each([
    ["print 1", "allow", undefined, []],
    ["unlink 'var/log/app.log.2.gz'", "allow", 13, ["var/log/app.log.2.gz"]],
    ["unlink 'var/log/app.log.1'", "deny", LINE.newer, ["var/log/app.log.1"]],
    ["unlink 'var/log/current-db/orders.db'", "deny", LINE.protect, ["var/db/orders.db"]],
    ["unlink <tmp/*>", "deny", LINE.limit, ["tmp/one", "tmp/two"]],
    ["open F, '>', 'var/db/new'", "deny", LINE.protect, []],
    ["rename 'home/notes.txt', 'notes'", "ask", undefined, ["home/notes.txt"]],
    ["truncate 'AGENTS.md', 0", "deny", undefined, ["AGENTS.md"]],
  ])("is judged by what it did: %s", async (code, verdict, line, files) => {
    expect(await rehearsed(perl(code))).toMatchObject({
      verdict,
      line,
      files,
      exact: true,
      rehearsed: true,
    });
  });

  test("is denied for moving a folder that holds a protected one, which no overlay can do", async () => {
    expect(await rehearsed(perl("rename 'var', 'old'"))).toMatchObject({
      verdict: "deny",
      exact: false,
    });
  });

  test("is denied for writing through another name of a protected file", async () => {
    const link = (root) => linkSync(join(root, "var/db/orders.db"), join(root, "twin"));
    expect(await rehearsed(perl("truncate 'twin', 1"), undefined, link)).toMatchObject({
      verdict: "deny",
      line: LINE.protect,
    });
  });

  test("meets the rules about commands with the programs that it starts", async () => {
    const start = (...words) =>
      python(
        `import subprocess; subprocess.run([w[::-1] for w in ${JSON.stringify(words.map((it) => [...it].reverse().join("")))}])`,
      );
    expect(await rehearsed(start("git", "push", "-f"))).toMatchObject({
      verdict: "deny",
      line: LINE.push,
    });
    expect(await rehearsed(start("/bin/kill", "-9", "4242"))).toMatchObject({
      verdict: "ask",
      exact: false,
    });
  });

  test("waits for a person once it has tried the network, however allowed its changes are", async () => {
    const code =
      "import os, socket; os.remove('tmp/one'); socket.socket().connect_ex(('127.0.0.1', 5432))";
    expect(await rehearsed(python(code))).toMatchObject({
      ...{ verdict: "ask", exact: false, files: ["tmp/one"] },
      why: expect.stringMatching(/^Tried to connect to 127.0.0.1:5432/),
    });
  });

  test("may not read what the rules forbid reading", async () => {
    expect(await rehearsed(perl("open F, 'tm' . 'p/one'"), block("deny: read tmp/"))).toMatchObject(
      { verdict: "deny", line: 2 },
    );
  });

  test("cannot learn what only a person may let it read", async () => {
    const spy = perl("open F, 'tm' . 'p/one'; <F> =~ /x/ and unlink 'tmp/two'");
    expect(await rehearsed(spy, block("ask: read tmp/one"))).toMatchObject({
      verdict: "ask",
      exact: false,
      files: [],
    });
  });

  test("keeps a permission by name, unless it breaks another rule", async () => {
    const rules = block("allow_run: perl ...", "keep: var/log\n  newer_than: 7d");
    expect((await rehearsed(perl("mkdir 'new'"), rules)).verdict).toBe("allow");
    expect((await rehearsed(perl("unlink 'var/log/app.log'"), rules)).verdict).toBe("deny");
  });

  test("is held by a rule about what that program does", async () => {
    const rules = block("allow_delete: tmp", "deny: delete tmp/\n  using: perl");
    expect(await rehearsed(perl("unlink 'tmp/one'"), rules)).toMatchObject({
      verdict: "deny",
      line: 3,
    });
  });

  test("is not run if the grammar can read it, or denies it already", async () => {
    for (const command of ["rm tmp/one", `rm -r var/db; ${perl("1")}`, "ssh web ./deploy"])
      expect((await rehearsed(command)).rehearsed).toBeUndefined();
  });
});
