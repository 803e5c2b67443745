import { expect, test, vi } from "vitest";
import { LINE, scratchServer } from "@/lib/testing/guard";

test.each([
  "ssh web1 uptime",
  "ssh -o BatchMode=yes -p 2222 ops@web1 'df -h | sort'",
  "ssh web1 sudo tail -n 5 /var/log/syslog",
  "ssh web1 cat notes.txt",
  "ssh web1 'ls -l /var/log; du -sh /srv'",
  "ssh web1 <<< 'free -m'",
  "nsenter -t 1 -m -- df -h",
])("%s only reads", async (command) => {
  expect(await scratchServer().check(command)).toMatchObject({ verdict: "allow", readOnly: true });
});

test.each([
  ["ssh web1 cat .ssh/id_ed25519", "secret"],
  ["ssh web1 cat /proc/1/root/etc/shadow", "secret"],
  ["ssh web1 env", "secret"],
  ["ssh web1 printenv DB_PASSWORD", "secret"],
  ["ssh web1 'echo $API_TOKEN'", "secret"],
  ["ssh web1 grep -r pass /etc", "unknown"],
  ["ssh web1 'cat /etc/*'", "unknown"],
  ["ssh web1", "unknown"],
  ["ssh web1 ./deploy.sh", "unknown"],
  ["ssh -o ProxyCommand=x web1 uptime", "unknown"],
  ["ssh web1 -L 80:db:80 uptime", "unknown"],
  ["ssh localhost uptime", "unknown"],
  ["ssh web1 rm -r /srv/old", "data-loss"],
  ["ssh web1 'echo > app.log'", "data-loss"],
  ["ssh web1 find /srv -delete", "unknown"],
  ["ssh web1 mv a b", "unknown"],
  ["ssh web1 systemctl stop nginx", "outage"],
])("%s waits for a person, as %s", async (command, label) => {
  const { verdict, labels } = await scratchServer().check(command);
  expect(verdict).toBe("ask");
  expect(labels).toContain(label);
});

test("a path elsewhere is neither looked at nor permitted here", async () => {
  const { check, facts, root } = scratchServer();
  const host = { ...facts, list: vi.fn(facts.list), walk: vi.fn(facts.walk) };
  const result = await check(
    `ssh web1 "ls '${root}/tmp' | xargs rm; rm -r '${root}/tmp'"`,
    {},
    host,
  );
  expect(result).toMatchObject({ verdict: "ask", files: [], exact: false });
  expect(host.list).not.toHaveBeenCalled();
  expect(host.walk).not.toHaveBeenCalled();
});

test("an action elsewhere says where, and meets the command rules", async () => {
  const { summary, lines } = await scratchServer().check("ssh db1 systemctl restart postgresql");
  expect(summary).toBe("On db1, restarts service postgresql");
  expect(lines).toContain(LINE.confirm);
});
