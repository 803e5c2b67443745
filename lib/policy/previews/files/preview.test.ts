import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { applyPatch } from "diff";
import { describe, expect, test } from "vitest";
import { fingerprints, IN_SANDBOX } from "@/lib/testing/guard";
import { previewingIn } from "@/lib/testing/previewing-in";
import { openTeam } from "@/lib/testing/team";
import { editPreview } from "../edit";
import { findDrift } from "../previews";

const CONFIG = "port = 8080\nworkers = 2\nlog = info\n";
const FILES = { "app.conf": CONFIG, "new.conf": "port = 9090\nworkers = 2\n", bare: "one\ntwo" };
const PASSWORD = "Xk29fLq8Zr71pWm4";

describe.runIf(IN_SANDBOX)("the diff of a small edit", () => {
  test.each([
    "sed -i 's/workers = 2/workers = 8/' app.conf",
    "sed -E -i.bak -e '/^log/d' -e 's/([0-9]+)$/\\1\\1/;1i # tuned' app.conf new.conf",
    "sed -ni '$p' app.conf bare",
    "sed -i ':a;N;$!ba;s/\\n/, /g' app.conf bare",
    "sed -i 1q app.conf",
    "echo 'debug = on' > app.conf",
    "echo three >> bare",
    "echo -e 'a\\tb\\nc\\\\n' >> app.conf",
    "echo 'C:\\new' >> app.conf",
    "printf '%s = %d\\n' a 1 b 2 >> app.conf 2>/dev/null",
    "v=7; cat > fresh.conf <<END\nversion = $v\nEND",
    "echo x | tee -a app.conf bare > /dev/null",
    "cp app.conf app.conf.old && cp new.conf app.conf && sed -i s/9090/1/ app.conf",
    "sed s/info/warn/ app.conf > tmp && mv tmp app.conf",
    "{ echo '# top'; cat new.conf; echo oops >&2; } > app.conf",
    "for n in 1 2; do echo line $n >> app.conf; done",
    "grep -q debug app.conf || echo 'debug = on' >> app.conf",
    "rm bare; echo again >> bare",
    ": > app.conf",
  ])("is what %j then does", async (command) => {
    const { cwd, at, preview, run } = previewingIn(FILES);
    const untouched = fingerprints(cwd);
    const { written } = await preview(command);
    expect(fingerprints(cwd)).toEqual(untouched);
    expect(written.gaps).toEqual([]);
    expect(written.diffs).not.toEqual([]);

    run(command);
    for (const name of new Set([...Object.keys(FILES), ...written.diffs.map((it) => it.path)])) {
      const hunks = written.diffs.find(({ path }) => path === name)?.hunks ?? [];
      const foretold = applyPatch(FILES[name] ?? "", { hunks } as never);
      expect(foretold, name).toBe(readFileSync(at(name), "utf8"));
    }
  });

  test.each([
    ["sed -i 's/port/x/w stolen' app.conf", "cannot follow all that comes before"],
    ["sed -i '1e touch stolen' app.conf", "cannot follow all that comes before"],
    ["sed -i 1q app.conf new.conf", "on one file alone"],
    ["sed -i 's/(/x/' -E app.conf", "a trial of sed failed"],
    ["sed -i ':a;p;ba' app.conf", "longer than the limit"],
    ["uptime > app.conf", "only known once the command runs"],
    ["sort app.conf > app.conf", "only known once the command runs"],
    ["exec > app.conf; echo late", "only known once the command runs"],
    ["{ echo a; echo b >&2; } > app.conf 2>&1", "only known once the command runs"],
    [
      "if pgrep x; then echo a > app.conf; else echo b > app.conf; fi",
      "which parts of the command",
    ],
    ["truncate -s 3 app.conf; echo a >> app.conf", "only known once the command runs"],
    ["echo a > big", "larger than 256 kB"],
    ["cp binary app.conf", "not text"],
  ])("is left out of %j, with the reason", async (command, why) => {
    const { at, preview } = previewingIn({ ...FILES, big: "line\n".repeat(60_000), binary: "\0" });
    const { written } = await preview(command);
    expect(written.diffs).toEqual([]);
    expect(written.gaps[0]).toContain(why);
    expect(existsSync(at("stolen"))).toBe(false);
  });

  test.each([
    "sed -i s/A/B/ .env",
    "sed -i s/A/B/ innocent",
    "echo B=1 > hr/pay",
    "cp hr/pay app.conf",
    "cat hr/pay >> app.conf",
    "cp .env copy && cp copy app.conf",
  ])("of %j shows nothing that may not be read", async (command) => {
    const files = { ...FILES, ".env": "A=classified\n", "hr/pay": "A=classified\n" };
    const { preview, run } = previewingIn(files, "ask: read ./hr");
    run("ln -s .env innocent");
    const { written } = await preview(command);
    expect(written.diffs).toEqual([]);
    expect(written.gaps).toHaveLength(1);
    expect(JSON.stringify(written)).not.toContain("classified");
  });

  test("is left out of an agent's edit of a file that may not be read", async () => {
    const { at, cwd, check } = previewingIn({ ...FILES, "hr/pay": "old\n" }, "deny: read ./hr");
    const edits = ["hr/pay", "bare"].map((it) => ({ path: at(it), before: "old\n", after: "" }));
    const { shown } = await editPreview.ask({ edits, host: { cwd }, mask: String, check } as never);
    expect(shown).toMatchObject({ diffs: [{ path: "bare" }], isPartial: true });
  });

  test("masks a secret even if the edit takes its name away, and says when only a secret changes", async () => {
    const { preview } = previewingIn({ "db.conf": `host = db\npassword = ${PASSWORD}\n` });
    const unnamed = await preview("sed -i 's/password = //' db.conf");
    expect(unnamed.written.diffs).toHaveLength(1);
    expect(JSON.stringify(unnamed.written)).not.toContain(PASSWORD);
    const { written } = await preview("sed -i s/Xk29/Yk30/ db.conf");
    expect(written).toMatchObject({
      diffs: [],
      notes: [],
      gaps: [expect.stringContaining("secrets")],
    });
  });

  test("leads the card only where it is the whole command", async () => {
    const { preview } = previewingIn(FILES);
    const summaryOf = async (command) => (await preview(command)).summary;
    expect(await summaryOf("sed -i s/2/8/ app.conf")).toBe("Changes 1 line in app.conf");
    expect(await summaryOf("echo a | tee -a app.conf new.conf")).toBe("Adds 2 lines to 2 files");
    expect(await summaryOf("cp new.conf app.conf")).toBe("Replaces 2 lines with 1 in app.conf");
    expect(await summaryOf("sed -i s/2/8/ app.conf; rm bare")).toMatch(/^Deletes bare/);
    const { written } = await preview("sed -i s/absent/x/ app.conf");
    expect(written.notes).toEqual(["The text of app.conf stays as it is."]);
    expect((await preview("uptime > report; cp app.conf app.old")).written).toBeUndefined();
  });

  test("binds the changed lines, and not their surroundings, a log or a date", async () => {
    const { at, preview } = previewingIn({
      ...FILES,
      "app.log": "start\n".repeat(60_000),
      "b.log": "a\n",
    });
    const driftOf = async (command, meanwhile) => {
      const approved = await preview(command);
      expect(approved.written.diffs).toHaveLength(1);
      meanwhile();
      return findDrift(approved, await preview(command, approved));
    };
    const add = (name, line) => () => appendFileSync(at(name), `${line}\n`);
    const differs = "its change to app.conf is no longer the one that was shown";
    expect(await driftOf("sed -i s/workers/w/ app.conf", add("app.conf", "x = 1"))).toBeUndefined();
    expect(await driftOf("sed -i s/workers/w/ app.conf", add("app.conf", "workers"))).toBe(differs);
    expect(await driftOf("cp new.conf app.conf", add("new.conf", "y = 1"))).toBe(differs);
    expect(await driftOf("cat new.conf >> app.conf", add("new.conf", "z = 1"))).toBe(differs);
    expect(await driftOf("echo deployed >> app.log", add("app.log", "more"))).toBeUndefined();
    expect(await driftOf(": > b.log", add("b.log", "more"))).toBeUndefined();
    expect(await driftOf("tail -n 1 b.log > bare", add("b.log", "last"))).toBeUndefined();
    expect(await driftOf('echo "at $(date +%N)" > bare', () => undefined)).toBeUndefined();
  });

  test("stops asking about a file that never holds still", async () => {
    const { at, preview } = previewingIn(FILES);
    let shown = await preview("cp new.conf app.conf");
    const asksAgain = [];
    for (const round of [1, 2, 3]) {
      appendFileSync(at("new.conf"), `${round}\n`);
      const now = await preview("cp new.conf app.conf", shown);
      asksAgain.push([shown.written.varies, findDrift(shown, now) !== undefined]);
      shown = now;
    }
    expect(asksAgain).toEqual([
      [false, true],
      [false, true],
      [true, false],
    ]);
  });

  test("needs a new approval in a run if the source of a copy has changed", async () => {
    const { ask, at, ada, until, approve, ended } = await openTeam();
    writeFileSync(at("b.txt"), "b\n");
    const { runId, yes } = await ask("cp b.txt a.txt");
    writeFileSync(at("b.txt"), "c\n");
    await yes(ada);
    await expect
      .poll(async () => JSON.stringify(await until(runId, "waiting")))
      .toContain("its change to a.txt");
    expect(readFileSync(at("a.txt"), "utf8")).toBe("a");
    await approve(runId);
    await ended(runId);
    expect(readFileSync(at("a.txt"), "utf8")).toBe("c\n");
  });
});
