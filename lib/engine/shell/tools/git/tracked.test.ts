import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchRepository } from "@/lib/testing/git";
import { block, fingerprints, scratchServer } from "@/lib/testing/guard";

const FILES = { "conf/live.ini": { text: "1\n" }, "conf/dev.ini": { text: "1\n" } };

/**
 * `risky` changes the protected file, `tame` another, and `rules` the rule file.
 * Each command that is checked has a permission of its own.
 */
function withBranches(): ReturnType<typeof scratchRepository> {
  const repository = scratchRepository(block("protect: conf/live.ini"), FILES);
  repository.sh(`git add conf && git commit -qm conf
    change() { git checkout -qb $1 && echo >> $2 && git commit -qam $1 && git checkout -q main; }
    change risky conf/live.ini; change tame conf/dev.ini; change rules AGENTS.md
    git remote add origin . && git update-ref refs/remotes/origin/main risky
    git update-ref refs/remotes/origin/theirs risky && git branch -qu origin/main`);
  const check = (command: string): ReturnType<typeof repository.check> => {
    const permission = { kind: "allow_run", command, file: "AGENTS.md", line: 9 };
    return repository.check(command, { constraints: [...repository.constraints, permission] });
  };
  return { ...repository, check };
}

test("an update that reaches a protected file waits, whatever permits the command", async () => {
  const { check, sh } = withBranches();
  sh("echo 2 > conf/live.ini && git stash -q");
  const commands = `git checkout risky, git switch theirs, git checkout -b copy risky, git merge -m x risky,
    git rebase risky, git rebase main risky, git pull, git pull origin theirs, git cherry-pick risky,
    git revert risky, git stash pop, git -C conf merge risky, git switch tame && git merge risky`;
  for (const command of commands.split(/,\s+/))
    expect(await check(command), command).toMatchObject({ verdict: "ask", lines: [2] });
  expect((await check("git checkout rules")).why).toContain("AGENTS.md, which holds the rules");
});

test("other updates stay permitted", async () => {
  const { check } = withBranches();
  const commands = `git checkout tame, git switch -c new, git merge tame, git rebase tame,
    git merge --abort, git cherry-pick tame, git stash`;
  for (const command of commands.split(/,\s+/))
    expect((await check(command)).verdict, command).toBe("allow");
});

test("a stash names the files that git then takes back, and looking changes nothing", async () => {
  const { check, sh, root } = withBranches();
  sh(`echo 2 > conf/dev.ini; echo 2 > conf/new.ini; git add conf/new.ini; touch conf/live.ini
    git config filter.spy.clean 'touch ran; cat'; echo '*.ini filter=spy' > .git/info/attributes`);
  const before = fingerprints(root);
  const files = ["conf/dev.ini", "conf/new.ini"];
  expect(await check("git stash")).toMatchObject({ verdict: "allow", files });
  expect(fingerprints(root)).toEqual(before);

  sh("echo 2 > conf/live.ini");
  expect(await check("git stash -m later")).toMatchObject({ verdict: "deny", lines: [2] });
  expect((await check("git -C conf stash push dev.ini")).verdict).toBe("allow");
  expect(sh("git stash -q; cat conf/*.ini")).toBe("1\n1\n");
  expect(existsSync(join(root, "conf/new.ini"))).toBe(false);
});

test.each([
  ["terraform -chdir=infra/live fmt", "ask"],
  ["terraform fmt -recursive", "ask"],
  ["terraform fmt infra/live/main.tf", "deny"],
  ["terraform fmt infra", "allow"],
  ["terraform fmt -write=false infra/live", "allow"],
])("with a protected Terraform file, %s is %s", async (command, verdict) => {
  const rules = block("protect: infra/live/main.tf", `allow_run: ${command}`);
  const { check } = scratchServer({ "infra/live/main.tf": {}, "infra/dev.tf": {} }, rules);
  expect((await check(command)).verdict).toBe(verdict);
});
