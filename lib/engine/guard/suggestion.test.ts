import { expect, it, vi } from "vitest";
import { scratchServer, SERVER_RULES } from "@/lib/testing/guard";

it.each([
  ["rm -rf var/log/*", "find var/log/* -type f -mmin +10080 -delete"],
  ["find var/log -name 'app*' -delete", "find var/log -name 'app*' -type f -mmin +10080 -delete"],
  [
    "find var/log -type f -print0 | xargs -0 rm",
    "find var/log -type f -mmin +10080 -print0 | xargs -0 rm",
  ],
  ["rm var/backups/*.gz", "ls -1td var/backups/*.gz | tail -n +3 | xargs rm --"],
  ["ls -t var/backups/* | tail -n +2 | xargs rm", "ls -t var/backups/* | tail -n +3 | xargs rm"],
  [
    "find . -name '*.log' -mtime +9 -delete",
    "find . -name '*.log' -mtime +9 -type f ! -path './var/db/*' -delete",
  ],
  ["cd var/log && rm app.log web/*", "rm -- 'var/log/web/old access.log'"],
  ["rm -r var/backups", "rm -- var/backups/a.sql.gz var/backups/b.sql.gz"],
  ["rm tmp/one tmp/two", "rm -- tmp/two"],
])("narrows %s", async (command, suggestion) => {
  const { check } = scratchServer();
  const [denied, narrowed] = [await check(command), await check(suggestion)];
  expect(denied).toMatchObject({ verdict: "deny", suggestion });
  expect(narrowed).toMatchObject({ verdict: "allow", exact: true });
  expect(denied.files).toEqual(expect.arrayContaining(narrowed.files));
});

it("drops a guess that would reach further than the command", async () => {
  // Without -r, rm leaves the folder that find would enter.
  const { suggestion } = await scratchServer().check("rm -f var/log/*");
  expect(suggestion).toBe("rm -- var/log/current-db var/log/app.log.2.gz");
});

it.each([
  "rm -r var/db",
  "rm var/log/app.log",
  "truncate -s0 var/log/app*",
  "rm -r ./*",
  "git commit",
])("has nothing to offer for %s", async (command) => {
  const answer = await scratchServer().check(command);
  expect(answer.verdict).toBe("deny");
  expect(answer).not.toHaveProperty("suggestion");
});

it.each(["forbid: rm -r", "confirm: rm -r", "only_run: rm -r\n  during: 2001-01-01 UTC"])(
  "shows no way around %j",
  async (statement) => {
    const rules = SERVER_RULES.replace("- protect", `- ${statement}\n- protect`);
    const answer = await scratchServer({}, rules).check("rm -r var/log/*");
    expect(answer.verdict).toBe("deny");
    expect(answer).not.toHaveProperty("suggestion");
  },
);

it("lists nothing more for a command that is not denied", async () => {
  const { check, facts } = scratchServer();
  const list = vi.fn(facts.list);
  await check("find var/log -type f -mtime +7 -delete", {}, { ...facts, list });
  expect(list).toHaveBeenCalledTimes(1);
});

it.each([
  ["journalctl -D var/log --vacuum-time=2d", "journalctl -D var/log --vacuum-time=7d"],
  ["journalctl -D var/log --vacuum-size=1G", undefined],
  ["restic -r var/backups forget --keep-last 1", "restic -r var/backups forget --keep-last 2"],
  [
    "restic -r var/log forget --keep-last 5",
    "restic -r var/log forget --keep-last 5 --keep-within 7d",
  ],
])("raises the retention of %s, if that can only keep more", async (command, suggestion) => {
  const answer = await scratchServer().check(command);
  expect([answer.verdict, answer.suggestion]).toEqual(["deny", suggestion]);
});
