import { randomBytes } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { freeCopy, restoreFiles, sweepCopies } from "@/lib/operations/undo";
import { undoFolder } from "@/lib/operations/undo/keep";
import { addSshHost } from "@/lib/policy/hosts";
import { openBelay } from "@/lib/testing/belay";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { canServeSsh, REMOTE_FOLDER, startSshd } from "@/lib/testing/sshd";
import { readTree, runWithCopy, testWholeTrees } from "@/lib/testing/whole-tree";
import { keepAside } from "../kept/keep-aside";
import { localFiles } from "../kept/local-files";
import { machineOf } from "../machine";
import { FileShell } from "./file-shell";
import { sshFiles } from "./files";

async function serve() {
  const sshd = await startSshd(scratchFolder());
  onTestFinished(sshd.stop);
  vi.stubEnv("PATH", sshd.searchPath);
  const atLogin = (line) => fs.appendFileSync(sshd.file("../.bashrc"), `${line}\n`);
  atLogin("export LANG=C.UTF-8");
  return { ...sshd, atLogin };
}

async function openSite() {
  const sshd = await serve();
  const hostKey = fs.readFileSync(sshd.file("../host_key.pub"), "utf8").split(" ", 2).join(" ");
  const target = { address: "web", hostKey, dataDir: scratchFolder() };
  const machine = machineOf({ ...target, kind: "ssh", cwd: REMOTE_FOLDER }, target);
  const [cwd, there] = [sshd.file(""), REMOTE_FOLDER];
  return {
    sshd,
    target,
    cwd,
    there,
    files: machine.files,
    facts: await machine.facts(),
    lagMs: 100,
  };
}

/** `meddle` is called before each round trip, with its jobs and the ssh process. */
function onRoundTrip(meddle?: (script: string, ssh) => unknown) {
  const { exchange } = FileShell.prototype;
  return vi.spyOn(FileShell.prototype, "exchange").mockImplementation(async function (jobs) {
    await meddle?.(jobs.map(({ script }) => script).join("\n"), this.child);
    return exchange.call(this, jobs);
  });
}

const hangUp = (ssh) => ssh.kill("SIGKILL") && once(ssh, "exit");

describe.runIf(canServeSsh())("undo over SSH", () => {
  testWholeTrees(openSite);

  test("carries every byte, in files of any size, and keeps both times", async () => {
    const site = await openSite();
    const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    const contents = ["", "-n %s \\0 '$(touch x)'\n", everyByte, randomBytes(16_384)];
    contents.push(randomBytes(16_385), randomBytes(9e6));
    contents.forEach((it, index) => fs.writeFileSync(join(site.cwd, `${index}`), it));
    const tree = String.raw`echo a > $'\'"$(touch x)\\ %s\001\xe9\001\n'; touch -a -d @4000000000 0`;
    const { before, restore } = await runWithCopy(site, "rm ./*", tree);
    expect(await restore()).toMatchObject({ restored: 7, skipped: [] });
    expect(fs.statSync(join(site.cwd, "0")).atimeMs).toBe(4e12);
    expect(readTree(site.cwd).join() === before.join()).toBe(true);
  });

  test("describes a device as this machine does", async () => {
    const [far, near] = [await (await openSite()).files.open(), await localFiles.open()];
    onTestFinished(() => far.close());
    expect(await far.lookAt("/dev/zero")).toEqual(await near.lookAt("/dev/zero"));
  });

  test("takes few round trips for thousands of files and moves", async () => {
    const site = await openSite();
    const tree = `mkdir -p logs/{1..30} new old; touch new/{1..300}
      for file in logs/{1..30}/{1..100}; do echo $file > $file; done`;
    const trips = onRoundTrip();
    const { before, restore } = await runWithCopy(site, "rm -r logs; mv new/* old", tree);
    expect(await restore()).toMatchObject({ restored: 3300, skipped: [] });
    expect(readTree(site.cwd)).toEqual(before);
    expect(trips.mock.calls.length).toBeLessThan(150);
  }, 120_000);

  test("finishes a restore that was cut short, at whichever round trip", async () => {
    const site = await openSite();
    const tree = `chmod -Rf u+w . ; rm -rf ./*; mkdir -p d/shut; echo a > a; echo b > d/shut/b; ln d/shut/b d/c
      seq 9999 > d/long; echo e > e; ln e twin; chmod 750 d; find . -exec touch -d @1000 {} +`;
    let left = Infinity;
    onRoundTrip((_, ssh) => left-- === 0 && hangUp(ssh));
    let cuts = 0;
    for (; ; cuts++) {
      const fresh = {
        ...site,
        facts: await machineOf({ ...site.target, kind: "ssh" }, site.target).facts(),
      };
      const { before, restore } = await runWithCopy(fresh, "rm -r d; mv a z; : > e", tree);
      left = cuts;
      const outage = await restore().then((it) => it.outage, String);
      if (left >= 0) break;
      expect(outage).toContain("the connection to web was lost");
      expect(await restore(), `${cuts}`).toMatchObject({ skipped: [], setAside: [] });
      expect(readTree(site.cwd), `${cuts}`).toEqual(before);
    }
    expect(cuts).toBeGreaterThan(20);
  }, 240_000);

  test.each([3_600_000, -3_600_000])(
    "tells what is newer with a clock off by %i ms",
    async (by) => {
      const site = await openSite();
      const { now } = Date;
      vi.spyOn(Date, "now").mockImplementation(() => now() + by);
      const { sh, text, restore } = await runWithCopy(site, "echo new | tee a b");
      await setTimeout(30);
      sh("echo newer > b");
      expect((await restore()).skipped).toEqual([`${REMOTE_FOLDER}/b`]);
      expect([text("a"), text("b")]).toEqual(["a\n", "newer\n"]);
    },
  );

  test.each([
    ["rm a", "printf -- "],
    ["rm a", "mv -nT"],
    [": > a", "printf -- "],
  ])("after %s, spares what is written during the restore, before %s", async (command, moment) => {
    const { cwd, sh, text, restore } = await runWithCopy(await openSite(), command, "echo a > a");
    onRoundTrip((script) => script.includes(moment) && sh("echo newer > a"));
    expect((await restore()).skipped).toEqual([`${REMOTE_FOLDER}/a`]);
    expect([text("a"), fs.readdirSync(cwd)]).toEqual(["newer\n", ["a"]]);
  });

  test("goes on past a file that the host has no room for", async () => {
    const site = await openSite();
    const tree = "yes 'touch /tmp/srv/ran' | head -c 900000 > 1; seq 9999 > 2";
    const { restore } = await runWithCopy(site, "rm 1 2", tree);
    site.sshd.atLogin("ulimit -f 100");
    expect(await restore()).toMatchObject({ skipped: [`${REMOTE_FOLDER}/1`], outage: undefined });
    expect(fs.readdirSync(site.cwd)).toEqual(["2"]);
  });

  test("restores to the same machine under a new address, and to no other", async () => {
    const site = await openSite();
    const { restore } = await runWithCopy(site, "rm a");
    const moved = sshFiles({ ...site.target, address: "web2" });
    const open = async () => {
      const machine = await moved.open();
      machine.origin!.hostKey = "another";
      return machine;
    };
    await expect(restore({ open })).rejects.toThrow("taken from web,");
    expect(await restore(moved)).toMatchObject({ restored: 1 });
  });

  test("names what stands in the way on the host, and copies all or nothing", async () => {
    const { files, cwd } = await openSite();
    for (const [name, mode] of Object.entries({ open: 0o700, fixed: 0o500, shut: 0 })) {
      fs.mkdirSync(join(cwd, name));
      fs.writeFileSync(join(cwd, name, "file"), "");
      fs.chmodSync(join(cwd, name), mode);
      onTestFinished(() => fs.chmodSync(join(cwd, name), 0o700));
    }
    fs.writeFileSync(join(cwd, "private"), "", { mode: 0 });
    fs.symlinkSync("private", join(cwd, "link"));
    const there = (name) => join(REMOTE_FOLDER, name);
    const barrier = (...names) => files.findBarrier(names.map((it) => ({ path: there(it) })));
    expect(await barrier("open/file", "link", "gone", "open/file/gone")).toBeUndefined();
    expect(await barrier("open/file", "fixed/file")).toBe("unwritable");
    expect(await barrier("fixed/file", "private")).toBe("unreadable");
    expect(await barrier("shut/file")).toBe("unreadable");

    const store = join(scratchFolder(), "copy");
    const keep = (names, signal = new AbortController().signal) =>
      keepAside(files, store, { files: names.map(there), folders: [], moves: [] }, signal);
    for (const name of ["private", "shut/file"]) {
      await expect(keep(["open/file", name])).rejects.toThrow(`${name} cannot be read on web`);
      expect(fs.existsSync(store)).toBe(false);
    }
    // The host would never answer, so only the cancel can end this.
    const cancel = new AbortController();
    onRoundTrip((script, ssh) => {
      if (!script.includes("head -c")) return;
      ssh.stdin.cork();
      void setTimeout(50).then(() => cancel.abort());
    });
    await expect(keep(["open/file"], cancel.signal)).rejects.toThrow("The copy was stopped");
    expect(fs.existsSync(store)).toBe(false);
  });
});

describe.runIf(canServeSsh())("a run with a copy on an SSH host", () => {
  async function waiting() {
    const sshd = await serve();
    const belay = await openBelay();
    const rulesFile = join(scratchFolder(), "AGENTS.md");
    fs.writeFileSync(rulesFile, "```belay\n- protect: /tmp/srv/db\n```\n");
    const fields = { name: "web", mode: "supervised", address: "web", cwd: "~/srv", rulesFile };
    const fingerprint = sshd.fingerprint();
    const host = await addSshHost(belay.ctx, belay.admin, { ...fields, fingerprint });
    fs.mkdirSync(sshd.file("old"));
    fs.writeFileSync(sshd.file("old/large"), Buffer.alloc(100_000, "large"));
    fs.writeFileSync(sshd.file("config"), "first");
    const runId = await belay.command("rm -r old; echo new > config", host.id);
    const [{ id: stepId, assessment }] = (await belay.until(runId, "waiting")).steps;
    const run = () => belay.approve(runId, { keepCopy: "true" }).then(() => belay.ended(runId));
    const restore = () => restoreFiles(belay.ctx, belay.admin, { stepId });
    const hasCopy = () => fs.existsSync(undoFolder(belay.ctx, stepId));
    return { ...belay, sshd, runId, stepId, offer: assessment.undo, run, restore, hasCopy };
  }

  test("is offered, kept, and restored in spite of a power cut on the host", async () => {
    const { sshd, offer, run, restore, hasCopy, ended, runId } = await waiting();
    expect(offer).toMatchObject({ files: 2, bytes: 100_005, fits: true, isPartial: false });
    const before = readTree(sshd.file("old"));
    expect((await run()).steps[0].undo).toMatchObject({ status: "kept", files: 2 });

    const cut = onRoundTrip((script) => script.includes("chmod 00644") && sshd.stop());
    await expect(restore()).rejects.toThrow(/cut short.*connection to web was lost.*still kept/);
    cut.mockRestore();
    expect(fs.readdirSync(sshd.file(""), { recursive: true }).join()).toContain(".belay-");
    await expect(restore()).rejects.toThrow(/Nothing was restored.*web cannot be reached/);

    await sshd.restart();
    await restore();
    expect(readTree(sshd.file("old"))).toEqual(before);
    expect(fs.readdirSync(sshd.file("")).join()).toMatch(/^config,config.before-restore-\w+,old$/);
    expect(fs.readFileSync(sshd.file("config"), "utf8")).toBe("first");
    expect((await ended(runId)).steps[0].leftovers.setAside.count).toBe(1);
    expect(hasCopy()).toBe(false);
  });

  test("does not start when the connection is lost during the copy", async () => {
    const { sshd, run, hasCopy } = await waiting();
    onRoundTrip((script, ssh) => script.includes("head -c") && hangUp(ssh));
    expect((await run()).outcome).toMatch(/could not be made.*web was lost.*No command ran/);
    expect([fs.existsSync(sshd.file("old")), hasCopy()]).toEqual([true, false]);
  });

  test.each([
    ["is given up", ({ ctx, admin, stepId }) => freeCopy(ctx, admin, { stepId })],
    ["expires", ({ ctx }) => ctx.db.undo.updateMany({ data: { expiresAt: new Date(0) } })],
  ])("loses its copy when that %s, also with the host down", async (_, end) => {
    const belay = await waiting();
    await belay.run();
    await belay.sshd.stop();
    expect(belay.hasCopy()).toBe(true);
    await end(belay);
    await expect.poll(() => sweepCopies(belay.ctx).then(belay.hasCopy)).toBe(false);
  });
});
