import { read } from "../../files/read";
import { isSecretPath } from "../../secrets";
import { OPAQUE, REPORTS, type Spec } from "../spec";

/** Commands that print what files hold or once held. */
export const SHOWS: Spec = {
  values: "-n|--max-count -S -G --grep --author --since --until -L",
  roles: { "--output": "overwrite", "--contents": "content" },
  when: { "--ext-diff --show-signature": OPAQUE },
  refine: (args) => ({
    secret: [...args.operands, ...args.all("-L")].find((it) =>
      isSecretPath(`/${it.replace(/^.*:/s, "")}`),
    ),
  }),
};

export const GIT_READS: Record<string, Spec> = {
  "status|rev-parse|describe|ls-files|ls-tree|show-ref|show-branch|for-each-ref|name-rev": REPORTS,
  "count-objects|merge-base|cherry|check-ignore|check-attr|version|verify-pack|check-ref-format": {
    answers: true,
  },
  "log|show|shortlog|whatchanged|rev-list|blame|annotate|cat-file|diff-tree|diff-files|diff-index|range-diff":
    SHOWS,
  diff: {
    ...SHOWS,
    answers: true,
    also: async (call, args) => {
      // Given a path outside the repository, it compares any two trees on the disk.
      const isPlain = args.has("--no-index") || args.operands.some((it) => /^(\/|\.\.\/)/.test(it));
      if (isPlain) await read(call, args.operands, "tree");
      return undefined;
    },
  },
  grep: {
    ...SHOWS,
    answers: true,
    values: "-e -A -B -C",
    roles: { "-f": "content" },
    when: { "-O|--open-files-in-pager --no-index --untracked": OPAQUE },
  },
  "symbolic-ref": {
    flags: "--short -q|--quiet",
    sets: { verb: "Moves", resource: "reference", above: 1 },
  },
  notes: { switches: "", commands: { "list|show": REPORTS } },
  bisect: { commands: { log: REPORTS } },
  lfs: { commands: { "ls-files|status|version": REPORTS } },
  fsck: { when: { "--lost-found": OPAQUE } },
  "ls-remote": {
    network: true,
    flags: "-h|--heads --branches -t|--tags --refs -q|--quiet --symref --exit-code",
  },
};
