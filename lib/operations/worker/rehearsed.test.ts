import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { restoreFiles } from "@/lib/operations/undo";
import { openBelay } from "@/lib/testing/belay";
import { block, IN_SANDBOX } from "@/lib/testing/guard";
import { perl } from "@/lib/testing/programs";

async function withHost(rules = block("allow_delete: host/old")) {
  const belay = await openBelay();
  const host = await belay.addHost(rules, "autonomous");
  const at = (name) => join(host.cwd, name);
  for (const name of ["old", "config", "source"]) fs.writeFileSync(at(name), `${name}\n`);
  const waiting = async (runId) => (await belay.until(runId, "waiting")).steps[0];
  async function askedAgain(runId) {
    const { id } = await belay.pendingApproval(runId);
    await belay.approve(runId);
    await expect
      .poll(async () => (await belay.pendingApproval(runId)).id, { timeout: 20_000 })
      .not.toBe(id);
    return waiting(runId);
  }
  const read = (name) => fs.readFileSync(at(name), "utf8");
  return {
    ...belay,
    at,
    read,
    waiting,
    askedAgain,
    start: (command) => belay.command(command, host.id),
  };
}

const COPY = perl("open I, 'source'; open O, '>', 'config'; print O <I>");

describe.runIf(IN_SANDBOX)("a run of a program that the guard cannot read", () => {
  test("needs no person for what the rules allow, and can be undone", async () => {
    const { ctx, admin, start, ended, at, read } = await withHost();
    const [step] = (await ended(await start(perl("unlink 'old'; print 'done'")))).steps;
    expect(step).toMatchObject({ status: "succeeded", output: "done", undo: { files: 1 } });
    expect(fs.existsSync(at("old"))).toBe(false);
    await restoreFiles(ctx, admin, { stepId: step.id });
    expect(read("old")).toBe("old\n");
  });

  test("shows its diff with secrets masked, and changes nothing until it is approved", async () => {
    const { start, waiting, approve, ended, read } = await withHost();
    const runId = await start(
      perl("open O, '>>', 'config'; print O 'pass' . 'word=', 'hunter2' x 2, qq(\\n)"),
    );
    const { diffs } = (await waiting(runId)).assessment.rehearsal;
    expect(diffs).toMatchObject([
      { path: "config", hunks: [{ lines: [" config", "+password=[masked]"] }] },
    ]);
    expect(read("config")).toBe("config\n");
    await approve(runId);
    await ended(runId);
    expect(read("config")).toBe("config\npassword=hunter2hunter2\n");
  });

  test("asks again if it would write something else, but only once", async () => {
    const { start, waiting, askedAgain, approve, ended, at, read } = await withHost();
    const runId = await start(COPY);
    await waiting(runId);
    fs.writeFileSync(at("source"), "second\n");
    expect((await askedAgain(runId)).assessment.rehearsal.varies).toBe(true);
    expect(read("config")).toBe("config\n");
    fs.writeFileSync(at("source"), "third\n");
    await approve(runId);
    await ended(runId);
    expect(read("config")).toBe("third\n");
  });

  test("asks again if it would make another file, but not for the time in a name", async () => {
    const { start, waiting, askedAgain, approve, ended, at } = await withHost();
    const runId = await start(
      perl("open I, 'source'; chomp($name = <I>); open O, '>', qq($name.txt)"),
    );
    await waiting(runId);
    fs.writeFileSync(at("source"), "report-2031-05-06T10:11:12");
    expect((await askedAgain(runId)).assessment.rehearsal.created).toEqual([
      "report-2031-05-06T10:11:12.txt",
    ]);
    fs.writeFileSync(at("source"), "report-2031-05-06T10:15:00");
    await approve(runId);
    await ended(runId);
    expect(fs.readdirSync(at(""))).toContain("report-2031-05-06T10:15:00.txt");
  });

  test("says before the approval that a command would run outside the fence", async () => {
    const { start, waiting, approve, ended } = await withHost();
    const runId = await start("ls -l > listing");
    expect((await waiting(runId)).assessment.fence).toEqual({
      isOn: false,
      notes: [expect.stringContaining("owners")],
    });
    await approve(runId);
    expect((await ended(runId)).steps[0].result.confined).toBe(false);
  });
});
