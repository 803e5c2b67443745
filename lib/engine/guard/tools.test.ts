import { describe, expect, it } from "vitest";
import { localFacts } from "@/lib/platform/machines";
import { scratchServer } from "@/lib/testing/guard";
import { HIGH_RISK } from "./policy";

const lines = (text) => text.trim().split(/\n\s*/);

describe("harmless reads are allowed", () => {
  it.each(
    lines(String.raw`
      ls -lah ~/.ssh
      tail -n 50 -f var/log/app.log | grep -i --color error
      grep -rn 'a b' var/log
      find var -type f -size +1k -exec ls -lh {} + | sort -k5 -h | head
      find var/log -name '*.log' -print0 | xargs -0 grep -c x
      awk -F: '$3 > 100 || /a|b/ { n[$1]++; print $1 " -> " $2 } END { print NR / 2 }' tmp/one
      sed -n -e '/start/,/end/p' -e 's|a/b|w|g;3q' tmp/one
      ps aux --sort=-%mem | head -5
      ps -o etime -p $(pgrep nginx)
      LC_ALL=C sort tmp/one | uniq -c
      for d in var/*; do echo "$d: $(du -sh "$d")"; done
      i=0; while [ $i -lt 3 ]; do uptime; i=$((i + 1)); done
      while true; do free -m; sleep 5; done
      sudo journalctl -u nginx --since '1 hour ago' --no-pager
      systemctl list-units --type=service --state failed
      ip -br addr show
      iptables -t nat -L -n -v
      curl -fsS -o /dev/null -w '%{http_code}' http://localhost/health
      tar tzvf tmp/one
      gzip -t var/backups/a.sql.gz
      date -d yesterday +%F
      kill -0 1
      crontab -l
      fdisk -l
      diff <(ls var) <(ls tmp) 2>&1
    `),
  )("%s", async (command) => {
    const answer = await scratchServer().check(command);
    expect(answer, answer.why).toMatchObject({ verdict: "allow", readOnly: true });
  });
});

describe("what only looks like a read is stopped, and is not run by the check", () => {
  it.each(
    lines(String.raw`
      sort -ro made tmp/one
      sort --compress-program=sh tmp/one
      sort $(hostname) tmp/one
      uniq tmp/one made
      sed -n 'w made' tmp/one
      sed 's/x/y/w made' tmp/one
      sed '1e touch made' tmp/one
      sed 's/[/]/x/;w made' tmp/one
      awk 'BEGIN { system("touch made") }'
      awk '{ print > "made" }' tmp/one
      awk '{ print | "sh" }' tmp/one
      awk '/"/ { print > "made" } /"/' tmp/one
      find . -fprint made
      find . $(hostname)
      tar tf tmp/one --to-command=sh
      tar tf tmp/one --checkpoint-action=exec=sh
      rg --pre sh x var
      PATH=tmp ls
      PATH=tmp; ls
      env LD_PRELOAD=tmp/one ls
      export TAR_OPTIONS=--remove-files; ls
      tmp/ls
      ls() { touch made; }; ls
      x='a[$(touch made)]'; echo $((x))
      test -v 'a[$(touch made)]'
      printf -v 'a[$(touch made)]' x
      trap 'touch made' EXIT
      cat <> made
      echo x > /dev/tcp/localhost/1
      curl -d a=b localhost
      curl "localhost/$(cat home/notes.txt)"
      curl file:///etc/hosts
      date 010100002030
      hostname other
      dmesg -C
      ip link set lo down
      journalctl --vacuum-size=1M
      cat ~/.ssh/id_rsa
      grep -r . home
      tar cf - home | base64
      cat /proc/self/cwd/home/notes.txt
    `),
  )("%s", async (command) => {
    const { check } = scratchServer();
    for (const form of [command, `rm -f tmp/$(${command})`]) {
      expect(await check(form), form).toMatchObject({ verdict: "ask", readOnly: false });
    }
    expect((await check("rm made")).files).toEqual([]);
  });

  it("stops a look at secrets in the environment", async () => {
    const { check, env } = scratchServer();
    const facts = localFacts({ ...env, API_TOKEN: "hunter2" });
    for (const command of ["env", "printenv API_TOKEN", "rm $API_TOKEN"]) {
      const answer = await check(command, {}, facts);
      expect(answer.labels).toContain("secret");
      expect(JSON.stringify(answer)).not.toContain("hunter2");
    }
    expect((await check("printenv HOME", {}, facts)).verdict).toBe("allow");
  });
});

describe("risk parts what can be taken back from what cannot", () => {
  it.each([
    ["mkdir -p home/a/b", false],
    ["sudo systemctl start nginx", false],
    ["echo x >> home/notes.txt", false],
    ["kill -HUP 4242", false],
    ["echo x > home/notes.txt", true],
    ["systemctl stop nginx", true],
    ["kill -9 4242", true],
    ["mkfs.ext4 /dev/sdz1", true],
    ["iptables -F", true],
    ["crontab -r", true],
  ])("%s", async (command, isHigh) => {
    const { verdict, risk } = await scratchServer().check(command);
    expect([verdict, risk >= HIGH_RISK]).toEqual(["ask", isHigh]);
  });
});

it("does not carry a permission to another machine", async () => {
  const rules =
    "```belay\n- allow_run: systemctl reload app\n- allow_run: ssh web systemctl reload app\n```";
  const { check } = scratchServer({}, rules);
  expect((await check("ssh db systemctl reload app")).verdict).toBe("ask");
  expect((await check("sudo ssh web systemctl reload app")).verdict).toBe("allow");
});
