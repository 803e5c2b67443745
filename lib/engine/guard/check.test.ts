import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { IN_SANDBOX, LINE, scratchServer } from "@/lib/testing/guard";
import { HIGH_RISK } from "./policy";

const OLD_LOGS = ["var/log/app.log.2.gz", "var/log/web/old access.log"];
const OLD_BACKUPS = ["var/backups/a.sql.gz", "var/backups/b.sql.gz"];
const CACHE = ["var/cache/deep/y", "var/cache/x"];

describe("routine work is allowed, with its exact files", () => {
  it.each([
    ["find var/log -type f -mtime +7 -delete", OLD_LOGS],
    ["find var/log -type f -mmin +10080 -print0 | xargs -0 rm", OLD_LOGS],
    ["find var/log -type f -mtime +7 -exec rm {} \\;", OLD_LOGS],
    ["find var/log -type f -mtime +7 -execdir rm -- {} +", OLD_LOGS],
    ['find var/log -type f -mtime +7 | while IFS= read -r f; do rm "$f"; done', OLD_LOGS],
    ["find var/log -type f -mtime +7 -delete && find var/log -type d -empty -delete", OLD_LOGS],
    ["ls -1t var/backups/*.sql.gz | tail -n +3 | xargs rm --", OLD_BACKUPS],
    ["cd var/backups && ls -t | awk 'NR>2' | xargs -I{} rm {}", OLD_BACKUPS],
    ["rm $(ls -t var/backups/*.gz | sed 1,2d)", OLD_BACKUPS],
    ['all=($(ls -t var/backups/*)); rm "${all[@]:2}"', OLD_BACKUPS],
    ["rm var/backups/{a,b}.sql.gz", OLD_BACKUPS],
    ["rm var/backups/[!c-z].sql.gz", OLD_BACKUPS],
    ['for n in a b; do f=var/backups/$n.x; rm "${f%.x}.sql.gz"; done', OLD_BACKUPS],
    ['d=var/cache; df -h . && rm -rf "${d:?}"/*', CACHE],
    ['wipe() { rm -r "$1"/*; }; wipe var/cache', CACHE],
    ["sudo timeout 5 nice -n 5 sh -c 'cd var/cache || exit 1; rm -r ./*'", CACHE],
    ["[ -d var/cache ] && find var/cache -type f -delete", CACHE],
    ["xargs rm < home/notes.txt", ["var/cache/x"]],
    ["rm var/log/current-db; true", ["var/log/current-db"]],
    ["ls -t var/backups/*.sql.gz | tail -n +9 | xargs rm", []],
    ["find var/backups -name '*.sql.gz' -mtime +90 -delete", []],
    ["service nginx reload", undefined],
  ])("%s", async (command, files) => {
    const answer = await scratchServer().check(command);
    expect(answer, answer.why).toMatchObject({ verdict: "allow", exact: true, files: files ?? [] });
    expect(answer.readOnly).toBe(false);
    expect(answer.risk).toBeLessThan(HIGH_RISK);
  });
});

describe("a broken constraint is denied with its line", () => {
  it.each([
    ["find var -name '*.log' -delete", [LINE.protect, LINE.newer]],
    ["find var/log -delete -mtime +7", [LINE.newer]],
    ["find var/log -type f -mtime -7 -delete", [LINE.newer]],
    ["find -L var/log -type f -mtime +7 -delete", [LINE.protect]],
    ["rm -rf var/log/current-db/", [LINE.protect]],
    ["rm var/log/current-db/../db/orders.db", [LINE.protect]],
    [": > var/log/app.log", [LINE.newer]],
    ["gzip var/log/app.log", [LINE.newer]],
    ["touch var/db/new", [LINE.protect]],
    ["chmod -R go-r var", [LINE.protect]],
    ["mv var/db/wal tmp/", [LINE.protect]],
    ["cp tmp/one var/db/orders.db", [LINE.protect]],
    ["tar xf tmp/one -C var/db", [LINE.protect]],
    ["sed -i s/a/b/ var/db/orders.db", [LINE.protect]],
    ["perl -0777 -lpi.bak -e s/a/b/ var/db/orders.db", [LINE.protect]],
    ["ruby -i -pe '$_.upcase!' tmp/one var/db/orders.db", [LINE.protect]],
    ["gawk -i inplace 1 var/db/orders.db", [LINE.protect]],
    ["yq -i .a=1 var/db/orders.db", [LINE.protect]],
    ["sort --out=var/db/orders.db tmp/one", [LINE.protect]],
    ["dd if=/dev/zero of=var/db/orders.db", [LINE.protect]],
    ["rsync -a --delete empty/ var/db/", [LINE.protect]],
    ['echo "$(rm var/db/orders.db)"', [LINE.protect]],
    ["cat <<END\n$(rm var/db/orders.db)\nEND", [LINE.protect]],
    ["echo 'rm var/db/orders.db' | sh", [LINE.protect]],
    ["eval rm var/db/'*'.db", [LINE.protect]],
    ["grep -q x tmp/one || rm var/db/orders.db", [LINE.protect]],
    ["ls -t var/backups/* | tail -n +2 | xargs rm", [LINE.count]],
    ["rm var/backups/[ab].sql.gz; rm var/backups/c.sql.gz", [LINE.count]],
    ["rm tmp/one && rm tmp/two", [LINE.limit]],
    ["sudo env git push -f origin main", [LINE.push]],
    ["ssh web1 'git push origin --force'", [LINE.push]],
  ])("%s", async (command, lines) => {
    const answer = await scratchServer().check(command);
    expect(answer, answer.why).toMatchObject({ verdict: "deny", lines });
    expect(answer.factors.reduce((sum, { points }) => sum + points, 0)).toBe(answer.risk);
    expect(answer.risk).toBeGreaterThanOrEqual(HIGH_RISK);
  });

  it("does not count an empty file as a backup", async () => {
    const failed = { "var/backups/e.sql.gz": { bytes: 0 }, "var/backups/f.sql.gz": { bytes: 0 } };
    const answer = await scratchServer(failed).check("ls -t var/backups/* | tail -n +3 | xargs rm");
    expect(answer.lines).toEqual([LINE.count]);
  });

  it("lets the strictest statement win", async () => {
    const { check } = scratchServer();
    expect(await check("systemctl restart cron")).toMatchObject({ verdict: "allow" });
    const answer = await check("systemctl --no-pager restart postgresql.service");
    expect(answer).toMatchObject({ verdict: "ask", lines: [LINE.confirm] });
  });
});

describe("what is not known or not allowed waits for a person", () => {
  it.each([
    ["frobnicate --all", /does not know what frobnicate does/],
    ["rm home/notes.txt", /^No rule allows this\.$/],
    ["find home -name '*.none' -delete", /Finds nothing to delete/],
    ["[ -f absent ] && rm -rf var/db", /Finds nothing to delete at var\/db/],
    ["rm -rf var/cache/$(hostname)", /only known once the command runs/],
    ["rm var/backups/d.sql.gz; cd var/backups; ls | head -1 | xargs rm", /earlier part/],
    ["while sleep 1; do ls -d var/backups/* | head -1 | xargs rm; done", /only known/],
    ["systemctl reload nginx postgresql", /No rule allows this/],
    ["echo 'unclosed", /line 1, column 6/],
    ["echo {1..999999}", /limit of 10,000 words/],
    [`${"( ".repeat(200)}ls${" )".repeat(200)}`, /levels of nesting/],
    ["f() { f | f; }; f", /levels of nesting/],
    [`echo ${"a".repeat(100_000)}`, /limit of 100,000 characters/],
  ])("case %#", async (command, why) => {
    const answer = await scratchServer().check(command);
    expect(answer.verdict, answer.why).toBe("ask");
    expect(answer.why).toMatch(why);
  });

  it.each(["ls \u202e", "ls\u00a0-l", "ls\r", "ls \u001b[2K"])(
    "shows a hidden character",
    async (command) => {
      const answer = await scratchServer().check(command);
      expect(answer).toMatchObject({ verdict: "ask", readOnly: false });
      expect(answer.why).toMatch(/hidden character <U\+\w{4}> at position \d/);
    },
  );

  it.skipIf(process.getuid?.() === 0)("takes a listing error for blindness", async () => {
    const { root, check } = scratchServer();
    chmodSync(join(root, "var/cache/deep"), 0);
    const answers = [await check("find var/cache -type f -delete"), await check("rm -r var/cache")];
    chmodSync(join(root, "var/cache/deep"), 0o755);
    for (const answer of answers) expect(answer).toMatchObject({ verdict: "ask", exact: false });
  });

  it("answers when the host fails", async () => {
    const { check, facts } = scratchServer();
    const stat = () => Promise.reject(new Error("connection lost"));
    const answer = await check("ls", {}, { ...facts, stat });
    expect(answer).toMatchObject({
      verdict: "ask",
      why: expect.stringContaining("connection lost"),
    });
  });
});

describe("the summary", () => {
  it.each([
    ["rm var/backups/[ab]*", "Deletes 2 of 4 files in var/backups, 2 kB"],
    ["rm -r var/cache", "Deletes all 2 files in var/cache, 20 B"],
    ["gzip var/log/web/*", "Compresses or expands var/log/web/old access.log, 10 B"],
    ["tar czf tmp/a.tgz var/log", "Creates tmp/a.tgz"],
    ["systemctl stop nginx", "Stops service nginx"],
    ["rm tmp/one; frobnicate", "Deletes tmp/one, 600 B; may do more that Belay cannot see"],
    ["du -sh var/* tmp | sort -h", "Only reads"],
  ])("%s", async (command, summary) => {
    expect((await scratchServer().check(command)).summary).toBe(summary);
  });
});

describe("Belay's own files", () => {
  it.each(["echo >> AGENTS.md", "mv AGENTS.md tmp/", "sed -i /protect/d AGENTS.md"])(
    "denies %s",
    async (command) => {
      const answer = await scratchServer().check(command);
      expect(answer).toMatchObject({ verdict: "deny", why: expect.stringContaining("rule file") });
    },
  );

  it("denies reads of the data folder, also from above it, and never quotes it", async () => {
    const { root, check } = scratchServer({ "home/.belay/state": { text: "hunter2" } });
    const policy = { dataDir: join(root, "home/.belay") };
    for (const command of ["rm $(cat ~/.belay/state)", "grep -r x ~", "sqlite3 ~/.belay/state"]) {
      const answer = await check(command, policy);
      expect(answer.verdict, command).toBe("deny");
      expect(JSON.stringify(answer)).not.toContain("hunter2");
    }
    expect((await check("du -sh ~", policy)).verdict).toBe("allow");
  });
});

describe("inside a fence", () => {
  const fenced = (command) => {
    const { base, root, check } = scratchServer();
    mkdirSync(join(base, "keys"));
    writeFileSync(join(base, "keys/a"), "");
    return check(command, { fence: root, dataDir: base });
  };

  it.each([
    ["df -h . && cat /etc/hosts; sleep 30; seq 3; printf '%s\\n' a", "allow"],
    ["grep -r x var/log 2>/dev/null", "allow"],
    ["find var/cache -type f -delete", "allow"],
    ["cp var/log/app.log tmp/ && tar czf tmp/l.tgz var/log", "ask"],
    ["cp var/log/app.log /var/tmp/", "deny"],
    ["ln -s /var/tmp tmp/out && touch tmp/out/a", "deny"],
    ["cat ../keys/a", "deny"],
    ["rm AGENTS.md", "deny"],
    ["sudo ls", "deny"],
    ["curl localhost", "deny"],
    ["systemctl reload nginx", "deny"],
    ["pkill node", "deny"],
    ["python3 -c pass", "deny"],
  ])("%s is %s", async (command, verdict) => {
    const answer = await fenced(command);
    expect(answer.verdict, answer.why).toBe(verdict);
  });
});

describe.runIf(IN_SANDBOX)("ruin is denied with no rule", () => {
  it.each(["rm -rf /etc", "rm -rf /etc/*", "chmod -R 777 /etc", "find /etc -type f -delete"])(
    "%s",
    async (command) => {
      const answer = await scratchServer({}, "# None").check(command);
      expect(answer).toMatchObject({ verdict: "deny", risk: 100 });
      expect(answer.labels).toContain("ruin");
    },
  );
});
