import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fingerprints, IN_SANDBOX } from "@/lib/testing/guard";
import { previewingIn } from "@/lib/testing/previewing-in";
import { findDrift, hasSlowPreview } from "../previews";

const commit = (...subjects) =>
  subjects.map((it) => `git commit -q --allow-empty -m ${it}`).join(" && ");
/** Here and on the remote, main is a b c d, and topic is a b c d t1 t2. The tag v1 is at b. */
const SET_UP = `git config --global user.name Ada && git config --global user.email ada@example.com
  git init -q --bare -b main ../remote && git init -qb main && git remote add origin ../remote
  ${commit("a", "b")} && git tag v1 && ${commit("c", "d")}
  git switch -qc topic && ${commit("t1", "t2")} && git switch -q main
  git push -qu origin main topic v1 && git remote set-head origin main`;
const COLLEAGUE_PUSHES = `cd .. && { [ -d other ] || git clone -q remote other; } && cd other && ${commit("theirs")} && git push -q`;
const REWRITE = `git reset -q --hard HEAD~2 && ${commit("new")}`;

function repository(first = "", ...statements: string[]) {
  const scene = previewingIn({}, ...statements);
  scene.run(`${SET_UP}\n${first}`);
  return scene;
}

describe.runIf(IN_SANDBOX)("the commits that git drops", () => {
  test.each([
    [REWRITE, "git push --force", "../remote", "main", "Drops 2 commits from origin/main"],
    [
      REWRITE,
      "git push --force-with-lease -u origin HEAD",
      "../remote",
      "main",
      "Drops 2 commits from origin/main",
    ],
    ["", "git push origin +v1^{}:topic", "../remote", "topic", "Drops 4 commits from origin/topic"],
    [
      `${REWRITE}; git config remote.origin.push +main:main`,
      "git push",
      "../remote",
      "main",
      "Drops 2 commits from origin/main",
    ],
    [
      "",
      "git push origin :topic",
      "../remote",
      "topic",
      "Deletes origin/topic, and drops 2 commits",
    ],
    [
      "git branch -qD topic",
      "git push --prune origin 'refs/heads/*'",
      "../remote",
      "topic",
      "Deletes origin/topic, and drops 2 commits",
    ],
    ["", "git reset HEAD~3", ".", "main", "Drops 3 commits from main"],
    [
      "",
      "git reset --hard v1",
      ".",
      "main",
      "Drops 2 commits from main; discards uncommitted work",
    ],
    ["", "git branch -D topic", ".", "topic", "Deletes topic, and drops 2 commits"],
    ["", "git branch -f topic v1", ".", "topic", "Drops 4 commits from topic"],
  ])("after %j are those that %j then drops", async (first, command, where, branch, said) => {
    const { folder, preview, run } = repository(first);
    const untouched = fingerprints(folder);
    const { dropped, summary } = await preview(command);
    expect(fingerprints(folder)).toEqual(untouched);
    expect(summary).toContain(said);

    const tip = run(`git -C ${where} rev-parse ${branch}`);
    run(command);
    const kept = run(`git -C ${where} rev-parse -q --verify ${branch}`) || "main";
    const lost = run(`git -C ${where} log --abbrev=12 --format='%h %an %at000 %s' ${kept}..${tip}`);
    expect(dropped).toMatchObject({ gaps: [], losses: [{ count: lost.split("\n").length }] });
    expect(dropped.losses[0].commits.map((it) => Object.values(it).join(" ")).join("\n")).toBe(
      lost,
    );
  });

  test("come with what else still holds them", async () => {
    const { preview, run } = repository(REWRITE);
    const lossOf = async (command) => (await preview(command)).dropped.losses[0];
    expect(await lossOf("git push -f")).toMatchObject({
      strandedCount: 0,
      heldBy: ["topic", "origin/topic"],
    });
    run("git tag keep topic~3; git branch -qD topic; git push -q origin :topic");
    expect(await lossOf("git push -f")).toMatchObject({ count: 2, strandedCount: 1, heldBy: [] });
    run("git branch one origin/main; git branch two origin/main; git push -qf");
    expect(await lossOf("git branch -D one")).toMatchObject({ strandedCount: 0, heldBy: ["two"] });
    expect(await lossOf("git branch -D one two")).toMatchObject({ strandedCount: 1, heldBy: [] });
  });

  test("include a colleague's that are not here, and nothing is fetched", async () => {
    const { folder, preview, run } = repository(
      `${REWRITE}; git config remote.origin.promisor true; (${COLLEAGUE_PUSHES})`,
    );
    const untouched = fingerprints(folder);
    const { dropped, summary } = await preview("git push -f");
    expect(summary).toBe("Drops commits that were never fetched from origin/main");
    expect(dropped.losses).toMatchObject([
      { count: 2, unfetchedTip: run("git -C ../remote rev-parse --short=12 main") },
    ]);
    expect((await preview("git push --force-with-lease")).dropped).toMatchObject({
      losses: [],
      notes: ["git would refuse to push origin/main: stale info."],
    });
    expect(fingerprints(folder)).toEqual(untouched);
  });

  test("need a new approval if there are more, but not if there are fewer", async () => {
    const { preview, run } = repository(REWRITE);
    const driftOf = async (command, meanwhile) => {
      const approved = await preview(command);
      run(meanwhile);
      return findDrift(approved, await preview(command));
    };
    expect(await driftOf("git push -f", commit("more"))).toBeUndefined();
    expect(await driftOf("git push -f", COLLEAGUE_PUSHES)).toContain("never fetched");
    expect(await driftOf("git push -f", COLLEAGUE_PUSHES)).toContain("never fetched");
    expect(await driftOf("git push -f", "git fetch -q")).toBeUndefined();
    expect(await driftOf("git reset --hard v1", "git reset -q HEAD~")).toBeUndefined();
    expect(await driftOf("git reset --hard HEAD~", commit("late"))).toContain("nobody was shown");
    expect(
      await driftOf("git branch -D topic", "git push -q origin :topic; git push -qf"),
    ).toContain("no other branch");
    expect(await driftOf("git push -f", "mv ../remote ../gone")).toContain("no longer be listed");
  });

  test.each([
    ["git config remote.origin.receivepack $PWD/trap", "remote.origin.receivepack"],
    ["git config core.sshCommand $PWD/trap", "core.sshcommand"],
    ["git config credential.helper '!./trap'", "credential.helper"],
    [
      'git config protocol.ext.allow always; git remote set-url origin "ext::$PWD/trap"',
      "not allowed",
    ],
    ["cp trap .git/hooks/pre-push; cp trap ../remote/hooks/pre-receive", undefined],
    [
      "for k in gpg.program core.fsmonitor core.pager; do git config $k $PWD/trap; done; git config push.gpgSign true",
      undefined,
    ],
  ])("are looked for without running what %j names", async (arm, why) => {
    const trap = `printf '#!/bin/sh\\ntouch %s/sprung\\n' "$PWD" > trap; chmod +x trap`;
    const { at, preview } = repository(`${REWRITE}; ${trap}; ${arm}`);
    const { dropped } = await preview("git push -f");
    expect(existsSync(at("sprung"))).toBe(false);
    expect(dropped.gaps).toEqual(why ? [expect.stringContaining(why)] : []);
    expect(dropped.losses).toHaveLength(why ? 0 : 1);
  });

  test.each([
    ["git push -f ../elsewhere main", "settings name"],
    ["git push -f --dry-run --no-dry-run", "its arguments"],
    ["GIT_SSH_COMMAND=true git push -f", "GIT_SSH_COMMAND"],
    ["git reset --hard nowhere", "nowhere is no commit"],
    ["git fetch && git reset --hard origin/main", "An earlier part"],
  ])("are not claimed to be none for %j", async (command, why) => {
    const { check, preview } = repository();
    expect(hasSlowPreview(await check(command))).toBe(false);
    expect((await preview(command)).dropped.gaps).toEqual([expect.stringContaining(why)]);
  });

  test("are not looked for where no branch moves back", async () => {
    const { check, preview } = repository("touch file; git add file");
    for (const command of [
      "git push",
      "git reset file",
      "git reset v1 -- file",
      "git branch -d topic",
    ])
      expect((await preview(command)).dropped, command).toBeUndefined();
    expect(hasSlowPreview(await check("git push"))).toBe(false);
    expect(hasSlowPreview(await check("git push -f"))).toBe(true);
  });

  test("show the guard a branch that a mirror deletes unnamed", async () => {
    const { check, preview } = repository(
      "git branch -qD topic",
      "deny: delete branch\n  named: topic",
    );
    expect((await check("git push --mirror origin")).verdict).toBe("ask");
    expect((await preview("git push --mirror origin")).verdict).toBe("deny");
  });
});
