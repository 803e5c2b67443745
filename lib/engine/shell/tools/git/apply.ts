import { emit, type Call } from "../../context";
import { remove, write } from "../../files/change";
import { readInput } from "../../files/read";
import { HOLE, isKnown } from "../../holes";
import type { Arguments } from "../../options";
import { below } from "../../paths";
import { acts, type Spec } from "../spec";
import { topOf, touch } from "./worktree";

/** The two names above a file's changes, or those of a file that is only renamed. */
const NAMES = /^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+)|^rename from (.+)\nrename to (.+)/gm;
/** With these, a patch changes files that no such pair names, or names them in quotes. */
const UNNAMED = /^(GIT binary patch|Binary files |copy from |(---|\+\+\+|rename \w+) ")/m;

export const APPLY: Spec = {
  ...acts("Changes", "the working tree"),
  names: [],
  flags: "--check --stat --numstat --summary --cached --index -3|--3way -v|--verbose -R|--reverse",
  joined: "--whitespace",
  refine: (args) => (isOnlyShown(args) ? { act: null } : {}),
  also: apply,
};

function isOnlyShown(args: Arguments): boolean {
  return args.has("--check", "--stat", "--numstat", "--summary") && args.strangers.length === 0;
}

async function apply(call: Call, args: Arguments): Promise<undefined> {
  if (isOnlyShown(args) || args.has("--cached")) return;
  await touch(call, "");
  for (const file of args.operands.length > 0 ? args.operands : ["-"]) {
    const patch = await (file === "-" ? call.stdin.claim()() : readInput(call, file));
    if (!isKnown(patch) || UNNAMED.test(patch) || args.strangers.length > 0)
      emit(call, {
        kind: "unknown",
        why: "Belay cannot see all that the patch changes.",
        unseen: true,
      });
    // Git's own patches name files from the top of the tree, and others from the working folder.
    const base = /^diff --git /m.test(patch) ? await topOf(call) : ".";
    const pathOf = (name: string): string | undefined =>
      name === "/dev/null" ? undefined : below(base, name.replace(/^[^/]*\//, ""));
    for (const [, old, next, from = HOLE, to = HOLE] of patch.matchAll(NAMES)) {
      const pair = old && next ? [pathOf(old), pathOf(next)] : [below(base, from), below(base, to)];
      const [before, after] = args.has("-R") ? pair.toReversed() : pair;
      if (before !== undefined && (after === undefined || !old))
        await remove(call, [before], "files");
      if (after !== undefined) await write(call, after, "overwrite");
    }
  }
}
