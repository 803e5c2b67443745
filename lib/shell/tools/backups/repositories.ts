import type { Call } from "../../context";
import type { Arguments } from "../../options";
import { onEach, perform, target } from "../perform";
import { countIn, SPAN, spanMs } from "../retention";
import { acts, REPORTS, type Family, type Spec } from "../spec";
import { BACKS_UP, CHANGES_KEYS, DELETES, MAINTAINS, prune, restoreInto } from "./stores";

const CALENDAR =
  "-H|--keep-hourly -d|--keep-daily -w|--keep-weekly -m|--keep-monthly -y|--keep-yearly";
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
const DRY = { "-n|--dry-run": { act: null } };

const resticStore = (call: Call, args: Arguments): string | undefined =>
  args.last("-r") ?? call.scope.get("RESTIC_REPOSITORY")?.[0];
const borgStore = (call: Call, { operands: [first = ""] }: Arguments): string | undefined =>
  first.replace(/::.*/s, "") || call.scope.get("BORG_REPO")?.[0];

/** `also`, left out in a dry run. */
function unlessDry(also: NonNullable<Spec["also"]>): Spec {
  return {
    flags: "-n|--dry-run",
    also: async (call, args) => (args.has("-n") ? undefined : also(call, args)),
  };
}

/** Tools that keep backups in a store of their own. */
export const REPOSITORIES: Family = {
  restic: {
    network: true,
    flags: "-q|--quiet -v|--verbose --json --no-lock --no-cache -c|--compact --long --recursive",
    values:
      "-r|--repo -p|--password-file --host --tag --path -g|--group-by --limit-upload --limit-download",
    commands: {
      "snapshots|ls|find|stats|diff|list|version": {
        flags: "-l -i",
        values: "--latest --mode -s|--snapshot",
      },
      check: { flags: "--read-data", values: "--read-data-subset", answers: true },
      "cat|dump": SHOWS_FILES,
      backup: {
        ...BACKS_UP,
        flags: "-x|--one-file-system --exclude-caches",
        values: "-e|--exclude --exclude-file --iexclude",
        operands: ["name"],
        when: DRY,
      },
      "init|unlock": MAINTAINS,
      key: { commands: { list: REPORTS, add: MAINTAINS, "remove|passwd": CHANGES_KEYS } },
      restore: {
        values: "-t|--target -i|--include -e|--exclude",
        ...unlessDry((call, args) => restoreInto(call, args.last("-t"))),
      },
      // It frees only the data that no snapshot uses, so every snapshot stays.
      prune: {
        ...acts("Deletes unused data in the", "backup store", "data-loss"),
        values: "--max-unused",
        when: DRY,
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
        values: `-l|--keep-last --keep-within --keep-tag ${CALENDAR}`,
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
        flags: "-x|--one-file-system --exclude-caches",
        values: "-C|--compression",
        operands: ["text", "name"],
        when: DRY,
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
  pgbackrest: {
    network: true,
    flags: "--delta --force --start-fast",
    values:
      "--stanza --type --set --repo --output --log-level-console --target --target-action --process-max --repo1-path --repo1-retention-full",
    commands: {
      "info|version|help|repo-ls|verify": REPORTS,
      // A check makes the server switch to a new log file.
      "backup|check|start|stop|stanza-create|stanza-upgrade": MAINTAINS,
      // Its settings file decides whether the retention option counts backups or days.
      "expire|stanza-delete": {
        flags: "--dry-run",
        also: async (call, args) =>
          args.has("--dry-run") ? undefined : prune(call, args.last("--repo1-path")),
      },
      restore: onEach(acts("Restores over", "database", "data-loss"), () => [
        target("database", "*"),
        target("table", "*"),
      ]),
    },
  },
  "wal-g": {
    network: true,
    flags: "--pretty --json --detail --confirm",
    commands: {
      "backup-list|wal-show|wal-verify": REPORTS,
      "backup-push|wal-push": BACKS_UP,
      "backup-fetch": { also: (call, { operands }) => restoreInto(call, operands[0]) },
      delete: { also: async (call, args) => (args.has("--confirm") ? prune(call) : undefined) },
    },
  },
  pg_basebackup: {
    network: true,
    flags: "-P|--progress -v|--verbose -z|--gzip -R|--write-recovery-conf -w",
    values:
      "-D|--pgdata -h|--host -p|--port -U|--username -F|--format -X|--wal-method -c|--checkpoint -S|--slot",
    // It refuses a folder that is not empty.
    also: async (call, args) => perform(call, acts("Backs up into", "folder"), args.all("-D")),
    roles: { "-D|--pgdata": "append" },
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
