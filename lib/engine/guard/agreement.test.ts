import { spawnSync } from "node:child_process";
import fc from "fast-check";
import { expect, it } from "vitest";
import { quote } from "@/lib/engine/shell";
import { fingerprints, hasShell, IN_SANDBOX, scratchServer } from "@/lib/testing/guard";
import { findBreaches, takeBaseline } from "./aftercheck";

const pick = fc.constantFrom;
const folder = pick("var/log", "var/cache", "var/backups", "tmp", "var/log/current-db", "absent");
const path = fc
  .tuple(
    folder,
    pick("", "/", "/*", "/*.gz", "/app.log*", "/{x,one}", "/[a-b].*", "/*/*", "/**/*.gz", "/new"),
  )
  .map((parts) => parts.join(""));
const tests = pick("", "-type f", "-type f -mtime +2", "-name '*.gz'", "-maxdepth 1 -mtime -4");
const step = fc.oneof(
  fc.tuple(pick("rm", "rm -f", "rm -rf", "gzip", "truncate -s 0", "chmod o+w"), path),
  fc.tuple(pick("find"), folder, tests, pick("-delete", "-exec rm -f {} +", "| xargs rm -f")),
  fc.tuple(pick("ls -dt", "ls -d"), path, pick("| tail -n +3", "| head -1"), pick("| xargs rm")),
  fc.tuple(pick("mv", "cp", "cp -r", "ln -sf"), path, path),
  fc.tuple(pick("for f in"), path, pick('; do rm "$f"; done', '; do rm "$f"; break; done')),
  fc.tuple(pick("(cd"), folder, pick("&& rm -f *)", "&& rm -r ./*/)")),
  fc.tuple(pick("echo hi >", "echo hi >>", "test -f", "mkdir -p"), path),
  path.map((it) => `mv ${it} tmp/aside && touch ${it} && rm ${it}`),
);
const command = fc
  .tuple(step, fc.option(fc.tuple(pick(";", "&&", "||"), step), { freq: 2 }))
  .map((parts) => parts.flat(2).join(" "));

const RUNS = { bash: 200, zsh: 100, dash: 100 };

it.runIf(IN_SANDBOX).for(Object.keys(RUNS).filter(hasShell))(
  "agrees with what %s really does",
  { timeout: 120_000 },
  async (shell) => {
    let exactWithFiles = 0;
    const agrees = async (text) => {
      const { root, env, facts, constraints, check } = scratchServer();
      const before = fingerprints(root);
      const answer = await check(`${shell} -c ${quote(text)}`);
      expect(fingerprints(root)).toEqual(before);

      const baseline = await takeBaseline(constraints, facts);
      const { stderr } = spawnSync(shell, ["-c", text], { cwd: root, env, encoding: "utf8" });
      const after = fingerprints(root);
      const changed = [...before.keys()].filter((name) => before.get(name) !== after.get(name));

      if (answer.exact) expect(answer.files).toEqual(expect.arrayContaining(changed));
      // A step that fails can leave files that it was set to change.
      if (answer.exact && stderr === "")
        expect(changed).toEqual(expect.arrayContaining(answer.files));
      if (answer.exact && changed.length > 0) exactWithFiles += 1;
      if (answer.verdict !== "allow") return;
      expect(answer.files).toEqual(expect.arrayContaining(changed));
      expect(await findBreaches(baseline, facts)).toMatchObject({ breaches: [], complete: true });
    };
    await fc.assert(fc.asyncProperty(command, agrees), {
      seed: 7,
      numRuns: RUNS[shell],
      endOnFailure: true,
    });
    expect(exactWithFiles).toBeGreaterThan(RUNS[shell] / 10);
  },
);
