import { isOn } from "../choices";
import { onEach, perform, target } from "../perform";
import { acts, REPORTS, type Family } from "../spec";
import { BACKS_UP, MAINTAINS, prune, restoreInto } from "./stores";

/** Tools that back up a whole PostgreSQL server. */
export const POSTGRES_BACKUPS: Family = {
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
          isOn(args, "--dry-run") ? undefined : prune(call, args.last("--repo1-path")),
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
  barman: {
    network: true,
    flags: "-q|--quiet --minimal --wait",
    values: "-f|--format",
    commands: {
      "list-backup|list-backups|list-server|list-servers|show-backup|show-backups|list-files|status|check|replication-status":
        REPORTS,
      "backup|switch-wal": BACKS_UP,
      delete: { also: (call) => prune(call) },
      "recover|restore": { also: (call, { operands }) => restoreInto(call, operands[2]) },
    },
  },
};
