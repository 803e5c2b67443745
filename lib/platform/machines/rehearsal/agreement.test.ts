// `npm run test:slow` runs this again, as root.
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join, relative } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { IN_SANDBOX } from "@/lib/testing/guard";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { applyRehearsal } from "./apply";
import { rehearse } from "./rehearse";

const FILES = ["a", "b c", "d/e", "d/f/g", "d/f/h\n", "i/j", "i/é"];
const NAMES = [...FILES, "d", "d/f", "i", "link", "new", "d/new"];
const OLD = 1e9;

/** It goes on after a step that fails, as many steps in a random list do. */
const PROGRAM = `import json, os, shutil, sys
def remake(a, _): shutil.rmtree(a); os.mkdir(a)
def swap(a, b):
    with open("draft", "w") as file: file.write(b)
    os.replace("draft", a)
def edit_unseen(a, b):
    time = os.stat(a).st_mtime
    with open(a, "r+") as file: file.write("!")
    os.utime(a, (time, time))
steps = dict(
    remove=lambda a, _: os.remove(a), remove_tree=lambda a, _: shutil.rmtree(a), remake=remake,
    write=lambda a, b: open(a, "w").write(b), append=lambda a, b: open(a, "a").write(b),
    open_only=lambda a, _: open(a, "r+").close(), touch=lambda a, _: os.utime(a), swap=swap,
    chmod=lambda a, _: os.chmod(a, 0o750), mkdir=lambda a, _: os.mkdir(a), edit_unseen=edit_unseen,
    symlink=lambda a, b: os.symlink(b, a), move=lambda a, b: os.path.isdir(a) or os.rename(a, b))
for name, a, b in json.loads(sys.argv[1]):
    try: steps[name](a, b)
    except OSError: pass`;
const STEPS =
  "remove remove_tree remake write append open_only touch swap chmod mkdir edit_unseen symlink move";

function plant(root) {
  for (const [index, name] of FILES.entries()) {
    fs.mkdirSync(dirname(join(root, name)), { recursive: true });
    fs.writeFileSync(join(root, name), `text of ${name}`);
    fs.utimesSync(join(root, name), OLD + index, OLD + index);
  }
  fs.symlinkSync("d/e", join(root, "link"));
  fs.lutimesSync(join(root, "link"), OLD - 1, OLD - 1);
  return root;
}

/** All that can be compared between two trees. A new time is only known to be new. */
function describeTree(root, folder = "", found = {}) {
  for (const name of fs.readdirSync(join(root, folder)).map((it) => join(folder, it))) {
    const stat = fs.lstatSync(join(root, name));
    const read = stat.isSymbolicLink() ? fs.readlinkSync : fs.readFileSync;
    const time = stat.mtimeMs < 1.1e12 ? stat.mtimeMs : "new";
    found[name] = stat.isDirectory()
      ? `${stat.mode}`
      : `${stat.mode} ${time} ${read(join(root, name))}`;
    if (stat.isDirectory()) describeTree(root, name, found);
  }
  return found;
}

test.runIf(IN_SANDBOX)(
  "a rehearsal lists, and then makes, the changes that the program makes for real",
  async () => {
    const folder = scratchFolder();
    fs.writeFileSync(join(folder, "program.py"), PROGRAM);
    const name = fc.constantFrom(...NAMES);
    const step = fc.tuple(fc.constantFrom(...STEPS.split(" ")), name, name);
    const runs = Number(process.env.BELAY_TEST_RUNS ?? 20);
    await fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 12 }), async (steps) => {
        const [cwd, copy] = [1, 2].map(() => plant(fs.mkdtempSync(join(folder, "tree-"))));
        const before = describeTree(cwd);
        const command = `/usr/bin/python3 -S ../program.py '${JSON.stringify(steps)}'`;
        execFileSync("bash", ["-c", command], { cwd: copy });
        const real = describeTree(copy);

        const rehearsal = await rehearse({ command, cwd, env: process.env, hidden: [] });
        try {
          const { gaps, changes } = rehearsal.observation;
          expect(gaps).toEqual([]);
          expect(describeTree(cwd)).toEqual(before);
          const listed = new Set(changes.map(({ path }) => relative(cwd, path)));
          const changed = Object.keys({ ...before, ...real }).filter(
            (it) => before[it] !== real[it],
          );
          expect([...listed].sort()).toEqual(changed.sort());
          expect(await applyRehearsal(rehearsal)).toMatchObject({ exitCode: 0 });
          expect(describeTree(cwd)).toEqual(real);
        } finally {
          rehearsal.close();
        }
      }),
      { seed: 20, numRuns: runs },
    );
  },
  600_000,
);

describe.runIf(IN_SANDBOX)("a file with an ACL", () => {
  const sh = (cwd, script) => execFileSync("bash", ["-ec", script], { cwd, encoding: "utf8" });
  const python = (code) => `/usr/bin/python3 -Sc 'import os; ${code}'`;
  const planted = () => {
    const cwd = plant(scratchFolder());
    sh(cwd, "chmod 600 a; setfacl -m u:$(id -u):rw a; echo plain > bare");
    return cwd;
  };

  test("keeps it when it is moved", async () => {
    const [cwd, real, command] = [planted(), planted(), python('os.rename("a", "d/a")')];
    sh(real, command);
    const rehearsal = await rehearse({ command, cwd, env: process.env, hidden: [] });
    await applyRehearsal(rehearsal).finally(rehearsal.close);
    expect(rehearsal.observation.gaps).toEqual([]);
    expect(sh(cwd, "getfacl -c d/a")).toBe(sh(real, "getfacl -c d/a"));
  });

  test.each([
    "setfacl -b FILE",
    python('os.removexattr(os.open("FILE", os.O_RDONLY), "system.posix_acl_access")'),
    python('os.rename("FILE", "d/x"); open("d/x", "a").write("more")'),
  ])("makes `%s` inexact, as a file without one does not", async (template) => {
    const gapsFor = async (file) => {
      const command = `${template.replace("FILE", file)}; true`;
      const rehearsal = await rehearse({ command, cwd: planted(), env: process.env, hidden: [] });
      await rehearsal.close();
      return rehearsal.observation.gaps;
    };
    expect(await gapsFor("a")).toEqual(["Changed a, whose ACL a rehearsal cannot follow."]);
    expect(await gapsFor("bare")).toEqual([]);
  });
});
