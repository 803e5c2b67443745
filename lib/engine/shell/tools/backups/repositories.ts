import type { Call } from "../../context";
import type { Arguments } from "../../options";
import { dryRun, isOn } from "../choices";
import { countIn, SPAN, spanMs } from "../retention";
import { acts, OPAQUE, REPORTS, type Family, type Spec } from "../spec";
import { BACKS_UP, CHANGES_KEYS, DELETES, MAINTAINS, prune, restoreInto } from "./stores";

const CALENDAR =
  "-H|--keep-hourly -d|--keep-daily -w|--keep-weekly -m|--keep-monthly -y|--keep-yearly";
const CALENDAR_SPANS =
  "--keep-within-hourly --keep-within-daily --keep-within-weekly --keep-within-monthly --keep-within-yearly";
const RESTIC_UNITS = { h: SPAN.hour, d: SPAN.day, m: SPAN.month, y: SPAN.year };
const BORG_UNITS = { H: SPAN.hour, d: SPAN.day, w: SPAN.week, m: SPAN.month, y: SPAN.year };
const DUPLICITY_UNITS = {
  s: SPAN.second,
  m: SPAN.minute,
  h: SPAN.hour,
  D: SPAN.day,
  W: SPAN.week,
  M: SPAN.month,
  Y: SPAN.year,
};
const SHOWS_FILES: Spec = { secret: "files from a backup" };

const resticStore = (call: Call, args: Arguments): string | undefined =>
  args.last("-r") ?? call.scope.get("RESTIC_REPOSITORY")?.[0];
const borgStore = (call: Call, { operands: [first = ""] }: Arguments): string | undefined =>
  first.replace(/::.*/s, "") || call.scope.get("BORG_REPO")?.[0];

/** `also`, left out in a dry run. */
function unlessDry(also: NonNullable<Spec["also"]>): Spec {
  return {
    flags: "-n|--dry-run",
    also: async (call, args) => (isOn(args, "-n") ? undefined : also(call, args)),
  };
}

/** Tools that keep backups in a store of their own. */
export const REPOSITORIES: Family = {
  restic: {
    network: true,
    shortEquals: true,
    // A remote that is defined in its address can name a program to run.
    refine: (args, _, call) =>
      /^rclone:(:|[^:]*,)/.test(resticStore(call, args) ?? "") ? OPAQUE : {},
    flags: "-q|--quiet -v|--verbose --json --no-lock --no-cache -c|--compact --long --recursive",
    values:
      "-r|--repo -p|--password-file --host --tag --path -g|--group-by --limit-upload --limit-download --retry-lock --compression --cacert",
    commands: {
      "snapshots|ls|find|stats|diff|list|version": {
        flags: "-l -i|--ignore-case --human-readable -R|--reverse --metadata --blob --tree --pack",
        values: "--latest --mode -s|--snapshot --sort -H -N|--newest -O|--oldest",
      },
      check: { flags: "--read-data --with-cache", values: "--read-data-subset", answers: true },
      "cat|dump": SHOWS_FILES,
      backup: {
        ...BACKS_UP,
        flags:
          "-n|--dry-run -x|--one-file-system --exclude-caches -f|--force --no-scan --stdin --skip-if-unchanged",
        values:
          "-e|--exclude --exclude-file --iexclude --exclude-if-present --exclude-larger-than --files-from --stdin-filename --parent -H",
        operands: ["name"],
        refine: dryRun("-n"),
      },
      "init|unlock": MAINTAINS,
      "tag|copy|mount": {
        ...MAINTAINS,
        values: "--add --set --remove --from-repo --from-password-file",
      },
      key: { commands: { list: REPORTS, add: MAINTAINS, "remove|passwd": CHANGES_KEYS } },
      restore: {
        values: "-t|--target -i|--include -e|--exclude -H",
        ...unlessDry((call, args) => restoreInto(call, args.last("-t"))),
      },
      // It frees only the data that no snapshot uses, so every snapshot stays.
      prune: {
        ...acts("Deletes unused data in the", "backup store", "data-loss"),
        flags: "-n|--dry-run --repack-small",
        values: "--max-unused --max-repack-size",
        refine: dryRun("-n"),
      },
      forget: {
        ...unlessDry((call, args) =>
          prune(
            call,
            resticStore(call, args),
            args.operands.length > 0 ? {} : kept(args, "-l", RESTIC_UNITS),
          ),
        ),
        flags: "-n|--dry-run --prune",
        values: `-l|--keep-last --keep-within --keep-tag --max-unused ${CALENDAR} ${CALENDAR_SPANS}`,
      },
    },
  },
  borg: {
    network: true,
    flags: "-v|--verbose|--info -p|--progress -s|--stats --list --json --short --show-rc",
    values:
      "--lock-wait -a|--glob-archives -P|--prefix --first --last --format -e|--exclude|--encryption",
    commands: {
      "list|info|diff": REPORTS,
      check: {
        flags: "--verify-data --repository-only --archives-only",
        answers: true,
        when: { "--repair": DELETES },
      },
      create: {
        ...BACKS_UP,
        flags: "-n|--dry-run -x|--one-file-system --exclude-caches",
        values: "--filter --exclude-from -C|--compression",
        operands: ["text", "name"],
        refine: dryRun("-n"),
      },
      "init|compact|break-lock|rename|mount|umount": MAINTAINS,
      key: { commands: { export: { secret: "the backup key" }, "*": CHANGES_KEYS } },
      extract: unlessDry((call) => restoreInto(call, ".")),
      delete: {
        ...unlessDry((call, args) => prune(call, borgStore(call, args))),
        flags: "-n|--dry-run --force",
      },
      prune: {
        ...unlessDry((call, args) =>
          prune(call, borgStore(call, args), kept(args, "--keep-last", BORG_UNITS)),
        ),
        values: `--keep-last --keep-within ${CALENDAR}`,
      },
    },
  },
  duplicity: {
    network: true,
    flags: "--force --no-encryption --progress",
    values:
      "-v|--verbosity -t|--time --encrypt-key --include --exclude --full-if-older-than --file-to-restore|--path-to-restore",
    commands: {
      "collection-status|list-current-files|verify": REPORTS,
      "full|incremental|incr|backup": BACKS_UP,
      restore: { also: (call, { operands }) => restoreInto(call, operands[1]) },
      "remove-older-than": whenForced((age) => ({ keepsMs: spanMs(age, DUPLICITY_UNITS) })),
      "remove-all-but-n-full|remove-all-inc-of-but-n-full": whenForced((count) => ({
        keepsCount: countIn(count),
      })),
      cleanup: { when: { "--force": DELETES } },
    },
  },
  snapper: {
    flags: "-a|--all --print-number",
    values: "-c|--config -d|--description -t|--type",
    commands: {
      "list|ls|list-configs|status|get-config": REPORTS,
      "create|create-config|modify": acts("Creates or changes", "snapshot"),
      "delete|remove|rm|cleanup|delete-config|rollback|undochange": acts(
        "Deletes or rolls back",
        "snapshot",
        "data-loss",
      ),
    },
  },
  timeshift: {
    flags: "--list --list-devices --yes",
    values: "--comments --tags --snapshot",
    when: {
      "--create --check": acts("Creates", "snapshot"),
      "--delete --delete-all --restore": acts("Deletes or restores", "snapshot", "data-loss"),
    },
  },
};

/** What any one `--keep` option keeps stays, whatever the others say. */
function kept(
  args: Arguments,
  last: string,
  units: Record<string, number>,
): { keepsMs?: number; keepsCount?: number } {
  // Calendar options keep one backup a period, which may be fewer than their number.
  const isCalendar = ["-H", "-d", "-w", "-m", "-y"].some((it) => countIn(args.last(it)));
  const keepsCount = countIn(args.last(last)) ?? (isCalendar ? 1 : undefined);
  return { keepsMs: spanMs(args.last("--keep-within"), units), keepsCount };
}

/** Without `--force`, duplicity only lists what it would remove. */
function whenForced(keeps: (limit?: string) => { keepsMs?: number; keepsCount?: number }): Spec {
  return {
    also: async (call, args) =>
      args.has("--force") ? prune(call, args.operands[1], keeps(args.operands[0])) : undefined,
  };
}
