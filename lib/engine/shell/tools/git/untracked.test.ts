import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchRepository } from "@/lib/testing/git";
import { block } from "@/lib/testing/guard";

const FILES = { ".gitignore": { text: "var/\n*.tmp\n" }, "tmp/é.tmp": {}, "tmp/new/a": {} };

function open(command: string) {
  const rules = block("protect: var/db", `allow_run: ${JSON.stringify(command)}`);
  const repository = scratchRepository(rules, FILES);
  repository.sh("git add .gitignore tmp/one home && git commit -qm second");
  return repository;
}

test.each([
  "git clean -fX -- var/cache/x",
  "git clean -fX var/absent",
  "git clean -fX '*.tmp'",
  "git clean -fx var/cache/x",
  "git clean -fq",
  "git clean -fd",
  "git clean -fdx -e var/db",
  "git -C tmp clean -fd :/",
  "git stash -u",
  "git stash push --all",
])("`%s` is shown with the files that git removes", async (command) => {
  const { sh, check } = open(command);
  const list = (): string[] => sh("find * ! -type d").trim().split("\n");
  const before = list();
  const answer = await check(command);
  expect(list()).toEqual(before);

  sh(command);
  const after = list();
  const lost = before.filter((it) => !after.includes(it));
  expect(answer.files.toSorted()).toEqual(lost.toSorted());
  expect(answer.verdict, answer.why).toBe(lost.includes("var/db/orders.db") ? "deny" : "allow");
});

test("after a step that may change what is ignored, all that git could reach counts", async () => {
  for (const command of ["rm .gitignore; git clean -fd", "make && git clean -fX var/cache/x"])
    expect(await open(command).check(command)).toMatchObject({ verdict: "deny", lines: [2] });
});

test("from inside an ignored folder, -X reaches what is above", async () => {
  const command = "git -C var/cache clean -fXd";
  expect(await open(command).check(command)).toMatchObject({ verdict: "deny", lines: [2] });
});

test("git apply changes the files that its patch names", async () => {
  const { sh, check } = open("git apply *");
  sh(`git add -f var/db && git commit -qm db
    echo more >> tmp/one && git diff > tmp.patch && git checkout tmp/one
    git rm -q var/db/orders.db && git diff --cached > db.patch && git reset -q --hard`);
  expect(await check("git apply tmp.patch")).toMatchObject({
    verdict: "allow",
    files: ["tmp/one"],
  });
  expect(await check("git apply db.patch")).toMatchObject({ verdict: "deny", lines: [2] });
  expect((await check("git apply absent.patch")).verdict).toBe("ask");
  expect(await check("git apply --check db.patch")).toMatchObject({ readOnly: true });
});

test.each(["git init var/db/new", "git worktree add -b fix var/db/new"])(
  "`%s` makes a folder",
  async (command) => {
    expect(await open(command).check(command)).toMatchObject({ verdict: "deny", lines: [2] });
  },
);

test("looking does not start a program that the repository names", async () => {
  const { sh, check, base } = open("ls");
  sh("git config core.fsmonitor 'touch ../started'");
  expect((await check("git clean -f")).files).toEqual(["tmp/two"]);
  expect(existsSync(join(base, "started"))).toBe(false);
});

test("git mv moves all that is in a folder", async () => {
  expect((await open("git mv var old").check("git mv var old")).verdict).toBe("deny");
});
