import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { quote } from "@/lib/engine/shell";
import { fingerprints, hasShell, IN_SANDBOX, LINE, scratchServer } from "@/lib/testing/guard";
import { checkCommand } from "./check";

const FILES = {
  "var/cache/deep/er/z": { age: 5 },
  "var/cache/.hidden/z": { age: 5 },
  "var/cache/var/db/copy": { age: 5 },
  "tmp/one two": { age: 1 },
  "wipe.sh": { text: "#!/bin/dash\ncd var/cache &>/dev/null && rm -r var/db\n" },
  "wipe.zsh": { text: "#!/usr/bin/env zsh\nrm var/**/0001.log var/**/**/orders.db\n" },
};

/** Each changes other files in that shell than in bash. */
const FOLLOWED = {
  zsh: [
    "rm var/cache/**/z",
    "rm -f var/**/[xyz]",
    "cd var && rm c*/**/z",
    'f="tmp/one two"; rm $f',
    "f='tmp/t*'; rm -f $f",
    "rm -f $(echo 'tmp/t*' tmp/one)",
    "all=(tmp/one tmp/two); rm $all",
    "all=(tmp/one tmp/two); rm ${all[1]}",
    "all=(tmp/one tmp/two); all=var/cache/x; rm ${all[@]}",
    "set -- 'tmp/one two'; rm -f $* $@",
    "echo new > var/backups/*.gz",
    "echo new >! tmp/one",
    "echo tmp/one >/dev/null | xargs rm -f",
    "echo tmp/one | xargs rm < home/notes.txt",
    "echo tmp/two | read f; rm -f $f",
    "true | cd var/cache; rm -r var/db",
    "command cd var/cache; rm -r var/db",
    "set -f; rm -f tmp/*",
    "shopt -s dotglob; rm -r var/cache/*",
  ],
  dash: [
    "cd var/cache &>/dev/null && rm -r var/db",
    "rm tmp/one &>/dev/null tmp/two; wait",
    "[[ -d tmp ]] || rm tmp/one",
    "[[ a > tmp/two ]]",
    "((rm tmp/one))",
    "rm -f tmp/{one,two} var/cache/x",
    "echo $'\\'; rm tmp/one; #'",
    "pushd var/cache; rm -r var/db",
    "builtin cd var/cache; rm -r var/db",
    "declare d=var/cache/; rm -r ${d}var/db",
    "d=var/; d+=cache/var/; rm -r ${d}db",
    "[ a == a ] || rm tmp/one",
    "f=tmp/one :; rm -f $f",
    "function tidy {\nrm tmp/one\n}",
    "rm -f var/cache/deep/.*/x",
    "echo new > tmp/t*",
  ],
};

/** Belay does not say what these do in that shell, only that it is not what bash does. */
const NOT_FOLLOWED = {
  zsh: [
    "f=var/cache/x; rm -rf $f:h",
    'f=var/cache/x; rm -rf "${f:h}"',
    "all=(tmp/one); rm -f var/cache/../../$all[1]",
    "p='*'; rm -rf var/cache/$~p",
    "n=3; rm -f var/log/app.log.{1..$n}",
    "rm -f var/cache/${unset:-*}",
    "ls tmp/*(e:'rm -r var/db':)",
    "cat var/backups/<1-9> tmp/x",
    "rm -f var/cache/***/z",
    "cdpath=(var/cache); cd deep; ls",
    "path=(.); wipe.sh",
    "path=(home); ln -s ../wipe.sh home/ls; ls",
  ],
  dash: ['d=$(echo ${PWD/a/b}); ls "$d"', "rm -f var/cache/[^x]", "cat <<< a"],
};

function casesOf(table) {
  return Object.entries(table).flatMap(([shell, texts]) => texts.map((text) => [shell, text]));
}

function run(shell, text) {
  const { root, env } = scratchServer(FILES);
  const before = fingerprints(root);
  const { error } = spawnSync(shell, ["-c", text], { cwd: root, env });
  expect(error).toBeUndefined();
  const after = fingerprints(root);
  return [...before.keys()].filter((name) => before.get(name) !== after.get(name)).sort();
}

describe.runIf(IN_SANDBOX && hasShell("zsh") && hasShell("dash"))(
  "agrees with the real shell",
  () => {
    it.each(casesOf(FOLLOWED))("%s: %s", async (shell, text) => {
      const [changed, inBash] = [run(shell, text), run("bash", text)];
      expect(changed).not.toEqual(inBash);
      const { check } = scratchServer(FILES, "# None");
      expect((await check(`${shell} -c ${quote(text)}`)).files).toEqual(changed);

      // Where the shell is not known, the answer holds for both.
      const either = await check(shell === "zsh" ? text : `ash -c ${quote(text)}`);
      expect(either.files).toEqual(expect.arrayContaining([...changed, ...inBash]));
      expect(either.exact).toBe(false);
    });
  },
);

it.each(casesOf(NOT_FOLLOWED))("is not sure of %s: %s", async (shell, text) => {
  const answer = await scratchServer(FILES).check(
    shell === "zsh" ? text : `dash -c ${quote(text)}`,
  );
  expect(answer.verdict).not.toBe("allow");
  expect(answer.exact).toBe(false);
});

it.each(["./wipe.sh", "./wipe.zsh", "dash wipe.sh", "=rm -r var/db", "noglob rm -r var/db"])(
  "denies %s",
  async (command) => {
    expect((await scratchServer(FILES).check(command)).lines).toContain(LINE.protect);
  },
);

it("does not doubt a command kept in a variable, which zsh merely fails to find", async () => {
  const { check } = scratchServer({ "tmp/my wipe": { text: "rm -r var/db\n" } });
  for (const command of ['K="kubectl -n shop"; $K get pods', 'L="/bin/ls -l var/log"; $L'])
    expect((await check(command)).verdict, command).toBe("allow");
  for (const command of ['L="ls -l"; $L || rm -r var/db', `zsh -c 'W="tmp/my wipe"; $W'`])
    expect((await check(command)).lines, command).toContain(LINE.protect);
});

it("names the shell whose reading it refuses, unless Belay itself runs the command", async () => {
  const { check, root, facts, constraints } = scratchServer({ "var/log/a/b/new.txt": {} });
  const command = "rm -f var/log/**/*.txt";
  expect(await check(command)).toMatchObject({
    lines: [LINE.newer],
    why: expect.stringContaining("how zsh would read it"),
  });
  expect((await check(`bash -c '${command}'`)).verdict).toBe("allow");
  const policy = { constraints, ruleFiles: [] };
  const own = await checkCommand({ command, cwd: root, facts, policy, isRunByBelay: true });
  expect(own.verdict).toBe("allow");
});

it("reads sh as what it is on the host", async () => {
  const { check, facts } = scratchServer(FILES);
  const linkedTo = (target) => {
    const entryAt = async (path) =>
      path.endsWith("/bin/sh") ? { path, type: "link", target } : (await facts.stat([path]))[0];
    return { ...facts, stat: (paths) => Promise.all(paths.map(entryAt)) };
  };
  const command = "sh -c 'cd var/cache &>/dev/null && rm -r var/db'";
  expect((await check(command, {}, linkedTo("bash"))).verdict).toBe("allow");
  expect((await check(command, {}, linkedTo("dash"))).verdict).toBe("deny");
  expect((await check(command, {}, linkedTo("busybox"))).verdict).toBe("deny");
});

it.each([
  "ls var/**/*.gz",
  "ls -l tmp/*(.)",
  'for path in tmp/*; do wc -c "$path"; done',
  "opts='-l -a'; ls $opts tmp",
  "ls absent 2>&1 >/dev/null | wc -l",
  "echo ==== && [ a == a ] && echo $PWD:/app",
  "ls tmp | while read -r f; do echo $f; done; echo done",
  "docker exec web sh -c '[[ -f /etc/hosts ]] && cat /etc/hosts'",
  "rm var/cache/**/z",
  "zsh -c 'df -h'",
])("needs no person for %s", async (command) => {
  const answer = await scratchServer(FILES).check(command);
  expect(answer.verdict, answer.why).toBe("allow");
});
