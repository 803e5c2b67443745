import { expect, test } from "vitest";
import { scratchRepository } from "@/lib/testing/git";
import { block } from "@/lib/testing/guard";

const PERMISSIONS = ["*", "* *", "* * *", "* * * *", "* -u * *"].map(
  (it) => `allow_run: git ${it}`,
);

/** `main` and `topic` are both ahead of a real remote, and `topic` is checked out. */
function open(command: string, ban: string = "git push origin main") {
  const repository = scratchRepository(
    block(`forbid: ${ban}`, `allow_run: ${JSON.stringify(command)}`, ...PERMISSIONS),
  );
  repository.sh(`git init -q --bare ../remote && git remote add origin ../remote
    git branch topic && git push -qu origin main topic
    git commit -qm second --allow-empty && git switch -qC topic`);
  return repository;
}

const UPSTREAM = "git config push.default upstream; git branch -qu origin/main";

test.each([
  ["git switch -q main", "git push", true],
  ["git switch -q main", "git push origin", true],
  ["git switch -q main", "git push origin HEAD", true],
  ["git switch -q main", "git push -u origin @", true],
  ["git switch -q main", "cd var && git push", true],
  ["", "git push origin +topic:refs/heads/main", true],
  ["", "git push origin HEAD:heads/main", true],
  ["", "git push ../remote main", true],
  ["git switch -q main", "git push origin $(git branch --show-current)", true],
  ["", "git push origin $(git rev-parse --abbrev-ref HEAD)", false],
  ["git switch -q main", "git push --recurse-submodules check origin", true],
  ["", "git push --all", true],
  ["", "git push --mirror", true],
  ["", "git push origin :", true],
  ["", "git push origin 'refs/heads/*:refs/heads/*'", true],
  ["", "git checkout main && git push", true],
  ["", "(git switch main); git push", true],
  ["", "git -c push.default=matching push", true],
  ["", "git config remote.origin.push HEAD:main && git push", true],
  [UPSTREAM, "git push", true],
  [UPSTREAM, "git push origin topic", true],
  ["git config remote.origin.push refs/heads/topic:refs/heads/main", "git push origin topic", true],
  ["git config remote.origin.mirror true", "git push", true],
  ["git config --global alias.ship 'push origin'", "git ship HEAD:main", true],
  ["git config alias.ship '!git switch main && git push'", "git ship", true],
  ["", "git push", false],
  ["", "git push origin HEAD", false],
  ["", "git push origin main:topic", false],
  ["", "git checkout main -- AGENTS.md.bak; git push", false],
  ["git switch -q main", "git push --tags", false],
  ["git switch -q main", "git push origin topic", false],
  ["git switch -q main", "git switch topic && git push", false],
  ["git switch -q main", "git checkout -b fix && git add tmp && git push -u origin HEAD", false],
  ["git config alias.st status", "git st", false],
])(
  "after `%s`, the guard and git agree on whether `%s` writes main",
  async (setUp, command, does) => {
    const { sh, check } = open(command);
    sh(setUp);
    const answer = await check(command);
    expect(answer.verdict, answer.why).toBe(does ? "deny" : "allow");

    const before = sh("git -C ../remote rev-parse main");
    sh(command);
    expect(sh("git -C ../remote rev-parse main") !== before).toBe(does);
  },
);

test.each([
  ["git push main", "git push origin :main"],
  ["git push --delete main", "git push origin :refs/heads/main"],
  ["git push --force", "git push origin +topic"],
  ["git push --force topic", "git push -f"],
  ["git push origin to*", "git push"],
])("a ban on `%s` denies `%s`", async (ban, command) => {
  expect(await open(command, ban).check(command)).toMatchObject({ verdict: "deny", lines: [2] });
});

test.each([
  ["", "git switch - && git push"],
  ["git switch -q main", "git switch topic; git push"],
  ["", "gh pr checkout 7 && git push"],
  ["", "ssh web1 git push"],
  ["", "ssh web1 git ship"],
  ["", "GIT_DIR=../other git push"],
  ["", "git clone ../remote copy && cd copy && git push"],
])("after `%s`, no permission covers `%s`, whose branch is not known", async (setUp, command) => {
  const { sh, check } = open(command);
  sh(setUp);
  expect(await check(command)).toMatchObject({ verdict: "ask", lines: [2] });
});

test("a branch that is not known does not make a push a forced one", async () => {
  const { check } = open("ssh web1 git push", "git push --force");
  expect((await check("ssh web1 git push")).verdict).toBe("allow");
});

test.each(["git push", "git commit -m x", "git reset HEAD~"])(
  "`%s` is bound to its branch",
  async (command) => {
    const { sh, check } = open("ls");
    const { inputsDigest } = await check(command);
    expect((await check(command)).inputsDigest).toBe(inputsDigest);
    sh("git switch -qc other");
    expect((await check(command)).inputsDigest).not.toBe(inputsDigest);
  },
);
