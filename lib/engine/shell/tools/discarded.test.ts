import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scratchRepository } from "@/lib/testing/git";
import { block } from "@/lib/testing/guard";

const OTHER_BRANCH = "git switch -qc other && echo new >> AGENTS.md && git commit -qam rules";
const STATES = {
  "as committed": "",
  edited: "echo more >> AGENTS.md",
  untracked: "git rm -q --cached AGENTS.md && git commit -qm gone",
};
const COMMANDS = [
  "git reset --hard",
  "git restore :/",
  "git restore '*/one'",
  "git -C tmp checkout -- .",
  "git checkout . && touch done",
  "git checkout other -- .",
  "git rm -rqf .",
  "touch made; git clean -fd",
];

describe.each(Object.entries(STATES))("with a rule file that is %s", (_, setUp) => {
  it.each(COMMANDS)("`%s` is denied only if git changes that file", async (command) => {
    const { root, sh, check } = scratchRepository(block("forbid: reboot"));
    sh(`git add tmp && git commit -qm more && echo x >> tmp/one && git commit -qam again
      ${/other/.test(command) && !/rm/.test(setUp) ? `${OTHER_BRANCH} && git switch -q main` : ""}
      echo y >> tmp/one; ${setUp}`);
    const file = join(root, "AGENTS.md");
    const read = (): string => (existsSync(file) ? readFileSync(file, "utf8") : "");
    const [before, answer] = [read(), await check(command)];
    sh(command);
    expect(answer.verdict, answer.why).toBe(read() === before ? "ask" : "deny");
  });
});
