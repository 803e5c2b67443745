// Real commands on real trees: after a restore, the tree must be the one from before.
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join, relative } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { checkCommand } from "@/lib/engine/guard";
import type { HostFacts } from "@/lib/engine/shell";
import { findLosses } from "@/lib/operations/undo/at-risk";
import { offerUndo } from "@/lib/operations/undo/offer";
import { type Files, keepAside, putBack } from "@/lib/platform/machines";
import { IS_ROOT } from "./fake-sudo";
import { scratchFolder } from "./scratch-folder";

/** An empty folder on some machine. */
export interface Site {
  files: Files;
  facts: HostFacts;
  /** The folder as the test reaches it, and as the machine names it. */
  cwd: string;
  there: string;
  /** From a command's end until that is recorded. */
  lagMs?: number;
}

const IS_LINUX = process.platform === "linux";
const ODD_NAMES = String.raw`mkdir $'site/caf\xe9'; echo odd > $'site/caf\xe9/\xff\xfe.log'
  mkfifo $'site/caf\xe9/pipe'; ln -s $'caf\xe9' site/to-odd; echo odd > $'site/\xe9t\xe9'`;
const TREE = String.raw`mkdir -p site/{empty/deeper,private,shared} snapshot spare
  echo a > a; echo bb > b; echo ccc > c; echo key > site/private/key; echo one > site/one
  ln site/one site/shared/two; echo both > site/both; ln site/both snapshot/both
  ln -s one site/link; ln -s nowhere site/dangling; mkfifo -m 620 site/pipe
  echo x > $'site/new\nline'; echo y > 'site/-rf é *'; echo long > site/$(printf 'n%.0s' {1..255})
  ${IS_LINUX ? ODD_NAMES : ""}
  ${IS_ROOT ? "mknod site/null c 1 3; chown -hR 1234:4321 site; chown 77:78 site/private" : ""}
  chmod 700 site/private; chmod 2775 site/shared; chmod 1777 site/empty; chmod 4750 site/one
  find . -exec touch -h -d 2020-02-03T04:05:06.123 {} +; touch -d 1969-07-20T20:17:00 site/private/key`;

/** Every entry with all that a restore promises. Hard links show as the first name of their file. */
export function readTree(root: string) {
  const firstNames = new Map();
  const read = (name: string) => {
    const path = Buffer.from(root + name, "latin1");
    const stats = fs.lstatSync(path, { bigint: true });
    const { mode, uid, gid, rdev, nlink, ino, mtimeNs } = stats;
    if (!firstNames.has(ino)) firstNames.set(ino, name);
    const content = stats.isFile()
      ? fs.readFileSync(path, "latin1")
      : stats.isSymbolicLink() && fs.readlinkSync(path, "latin1");
    const facts = [mode.toString(8), uid, gid, rdev, nlink, mtimeNs / 1000n, firstNames.get(ino)];
    const names = stats.isDirectory() ? fs.readdirSync(path, "latin1").sort() : [];
    return [`${name}: ${facts} ${content}`, ...names.flatMap((it) => read(`${name}/${it}`))];
  };
  return read("");
}

export async function runWithCopy(site: Site, command: string, tree = TREE) {
  const { cwd, there, facts } = site;
  const store = join(scratchFolder(), "copy");
  const sh = (script: string) => spawnSync("bash", ["-c", script], { cwd });
  execFileSync("bash", ["-ec", tree], { cwd });
  const before = readTree(cwd);
  const policy = { constraints: [], ruleFiles: [] };
  const assessment = await checkCommand({ command, cwd: there, policy, facts });
  const offer = await offerUndo(site.files, cwd, assessment);
  const losses = findLosses(assessment)!;
  const atRisk = { ...losses, files: losses.files.map(({ path }) => path) };
  const made = await keepAside(site.files, store, atRisk, new AbortController().signal);
  const kept = JSON.parse(JSON.stringify(made));
  sh(command);
  if (site.lagMs) await setTimeout(site.lagMs);
  const endedAt = new Date(Date.now());
  expect(readTree(cwd)).not.toEqual(before);
  const text = (name: string) => fs.readFileSync(join(cwd, name), "utf8");
  const restore = (files = site.files) => putBack(files, store, kept, endedAt);
  return { cwd, there, sh, text, before, offer, restore };
}

/** What undo promises on every kind of host. */
export function testWholeTrees(openSite: () => Promise<Site>) {
  const run = async (command: string) => runWithCopy(await openSite(), command);

  test.each([
    "rm -rf site",
    "rm -rf site/*",
    "find site -delete",
    "find site ! -type d -print0 | xargs -0 rm",
    "rm -r site/empty",
    "rm site/shared/two",
    ": > site/both",
    "mv a b",
    "mv b c && mv a b",
    "mv a t; mv b a; mv t b; rm c",
    "mv a b; touch a",
    "mv a b; rm b",
    "mv a site/private/key",
    "mv site spare/; rm spare/site/one",
    "mv site gone; rm -r gone",
    "rm -r site; mv snapshot site",
    "rm -r site; mkdir site",
    "rm c; test -e c && mv a b",
    "mv a b site/empty site/one spare/; rm c",
  ])("the whole tree is back after %s", async (command) => {
    const { cwd, before, offer, restore } = await run(command);
    expect(offer).toMatchObject({ fits: true, barrier: undefined });
    for (let attempt = 0; attempt < 2; attempt++) {
      expect(await restore()).toMatchObject({ skipped: [], setAside: [] });
      expect(readTree(cwd)).toEqual(before);
    }
  });

  test.runIf(IS_LINUX)("ACLs come back, and none is inherited", async () => {
    const tree = String.raw`${TREE}; echo z > 'site/back\012slash'; chmod -R g= site
      setfacl -R -m u:$(id -u):rwX site; setfacl -d -m g:$(id -g):r site/private
      mkdir -p site/private/bare; echo z > site/private/bare/z; ln -s key site/private/link
      setfacl -Rb site/private/bare site/private/key`;
    const site = await openSite();
    const acls = () =>
      execFileSync("getfacl", ["-Rn", "site"], { cwd: site.cwd, encoding: "latin1" })
        .split("\n\n")
        .sort();
    execFileSync("bash", ["-ec", tree], { cwd: site.cwd });
    const before = acls();
    const { restore } = await runWithCopy(site, "rm -rf site", "true");
    expect(await restore()).toMatchObject({ skipped: [] });
    expect(acls()).toEqual(before);
  });

  test("names that are not UTF-8 leave the list complete", async () => {
    expect((await run("rm -rf site")).offer).toMatchObject({ isPartial: false });
  });

  test.runIf(IS_LINUX)("a move to another disk is undone", async () => {
    const far = fs.mkdtempSync("/dev/shm/belay-");
    onTestFinished(() => fs.rmSync(far, { recursive: true }));
    fs.writeFileSync(join(far, "a"), "far");
    const { cwd, before, restore } = await run(`mv a site/private ${far}`);
    expect(await restore()).toMatchObject({ restored: 3, skipped: [], setAside: [] });
    expect(readTree(cwd)).toEqual(before);
    expect(fs.readdirSync(far)).toEqual(["a"]);
    expect(fs.readFileSync(join(far, "a"), "utf8")).toBe("far");
  });

  test.each([
    ["echo new > b", "b", "bb\n", "new\n"],
    ["echo new > site/both", "snapshot/both", "both\n", "new\n"],
    ["mv a b; echo new > b", "a", "a\n", "new\n"],
    ["echo new > site/nnn*", `site/${"n".repeat(255)}`, "long\n", "new\n"],
  ])("what %s wrote is set aside and named", async (command, name, was, written) => {
    const { there, text, restore } = await run(command);
    const { setAside, skipped } = await restore();
    expect([text(name), skipped]).toEqual([was, []]);
    expect(setAside.map((path) => text(relative(there, path)))).toEqual([written]);
  });

  test("a compressed file comes back with the rest", async () => {
    const { text, restore } = await run("gzip a; rm b");
    await restore();
    expect([text("a"), text("b")]).toEqual(["a\n", "bb\n"]);
  });

  test.each([
    ["its old name is taken", "echo newer > a", ["newer\n", "a\n"]],
    ["it was written to", "echo newer > b; cp c a", ["ccc\n", "newer\n"]],
  ])("a move stays as it is when %s since", async (_, later, contents) => {
    const { there, sh, text, restore } = await run("mv a b");
    await setTimeout(30);
    sh(later);
    const skipped = [join(there, "a"), join(there, "b")];
    expect(await restore()).toMatchObject({ restored: 0, skipped, setAside: [] });
    expect([text("a"), text("b")]).toEqual(contents);
  });

  test("a moved file that has since been deleted is reported", async () => {
    const { there, sh, restore } = await run("mv a d; rm c");
    sh("rm d");
    expect(await restore()).toMatchObject({ restored: 1, skipped: [join(there, "a")] });
  });
}
