import { expect, it } from "vitest";
import { scratchServer } from "@/lib/testing/guard";
import { itRanks } from "@/lib/testing/tool-cases";

itRanks({
  read: `
    restic -r var/backups snapshots --latest 2
    restic forget --keep-last 1 --dry-run
    borg prune -n --keep-daily 3 var/backups
    duplicity remove-older-than 2W file:///store
    rclone sync -n --stats 0 var/log far:logs
    zfs destroy -nv pool/a@old`,
  change: `
    restic backup var/log
    restic restore latest -t fresh
    borg create var/backups::today var/log
    rclone copy var/log far:logs
    zfs snapshot pool/a@now`,
  harm: `
    restic forget --keep-within 3d
    restic restore latest -t home
    borg check --repair var/backups
    rclone purge far:logs
    rclone purge --dry-run=false far:logs
    restic prune -n --dry-run=0
    pgbackrest --stanza=shop restore
    zfs rollback pool/a@old`,
  secret: `
    restic dump latest /etc/shadow
    rclone config dump`,
  unknown: `
    restic --password-command id snapshots
    restic -r rclone::sftp,ssh=id: snapshots
    borg list --rsh sh far:store
    rclone ls :sftp,ssh=id:`,
});

it.each([
  ["restic -r var/backups forget --keep-last 1", "deny"],
  ["restic -r var/backups forget --keep-last 2", "ask"],
  ["borg prune --keep-within 6d var/log", "deny"],
  ["borg prune --keep-within 1w var/log", "ask"],
  ["journalctl -D var/log --vacuum-time=10m", "deny"],
  ["journalctl -D var/log --vacuum-time=1M", "ask"],
])("holds what %s keeps against the rules", async (command, verdict) => {
  const rules =
    "```belay\n- keep: var/backups\n  at_least: 2\n- keep: var/log\n  newer_than: 7d\n```\n";
  const answer = await scratchServer({}, rules).check(command);
  expect(answer.verdict, answer.why).toBe(verdict);
});
