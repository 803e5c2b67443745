import { unknown, type Call, type Status } from "../../context";
import { find } from "../../files/locate";
import { read } from "../../files/read";
import { HOLE } from "../../holes";
import type { Arguments } from "../../options";
import { runSpec, type Family } from "../spec";
import { COMMANDS, PLAIN_SETTING } from "./commands";
import { touch } from "./worktree";

export const GIT: Family = {
  git: {
    flags:
      "-P|--no-pager --no-optional-locks --literal-pathspecs --no-replace-objects -v|--version",
    values: "-C -c --git-dir --work-tree",
    ordered: true,
    also: git,
  },
};

async function git(from: Call, args: Arguments): Promise<Status | undefined> {
  const call = { ...from, scope: from.scope.fork() };
  for (const folder of [...args.all("-C"), ...args.all("--work-tree")].filter(Boolean)) {
    call.scope.cwd = (await find(call, folder, true))?.path ?? HOLE;
  }
  for (const setting of args.all("-c").filter((it) => !PLAIN_SETTING.test(it))) {
    unknown(call, `The setting ${setting.replace(/=.*/s, "")} can change what git runs.`);
  }
  await read(call, [".", ...args.all("--git-dir")], "name");
  const before = call.trace.effects.length;
  const status = await runSpec({ commands: COMMANDS }, call, args.operands);
  const hasActed = call.trace.effects.slice(before).some(({ kind }) => kind === "act");
  if (hasActed && args.operands[0] !== "clone") await touch(call, ".git");
  return status;
}
