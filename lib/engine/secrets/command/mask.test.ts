import fc from "fast-check";
import { forEachChild, parse } from "unbash";
import { describe, expect, it } from "vitest";
import { MASK } from "../spans";
import { maskCommand } from "./mask";

const GITHUB = `ghp_${"a1B2".repeat(9)}`;

describe("maskCommand", () => {
  it.each([
    "deploy --password «hunter2» --verbose",
    "deploy --db-password=«hunter2»",
    "mysql -u root -p«hunter2» orders",
    "sudo -u shop timeout 30 /usr/bin/mysqldump -p'«a b;c/d»' orders | gzip > out.gz",
    "docker exec db mysql -p«hunter2» -e 'select 1'",
    "docker login -u shop -p «hunter2» registry.example",
    "docker run -e DB_PASSWORD=«hunter2» -p 80:80 shop",
    "curl -u shop:«hunter2» https://shop.example",
    'curl -H "Authorization: Bearer «abc123»" "https://shop.example/$PAGE"',
    "curl -d 'user=shop&password=«hunter2»' https://shop.example",
    "redis-cli -h cache -a «hunter2» ping",
    "sshpass -p «hunter2» ssh db.example uptime",
    "PGPASSWORD=«hunter2» pg_dump orders > orders-$(date +%F).sql",
    'set -e; export PGPASSWORD="«hunter2»"; psql -h "$HOST" | sed 1d',
    "env API_TOKEN=«abc123» bash deploy.sh",
    "DATABASE_URL=postgres://shop:«hunter2»@db/orders ./migrate",
    'TOKEN=«abc123»; curl -H "Authorization: Bearer $TOKEN" https://shop.example',
    `psql -c "ALTER USER shop WITH PASSWORD '«hunter2»'"`,
    "git clone https://shop:«hunter2»@git.example/shop.git",
    `echo «${GITHUB}» | docker login --password-stdin`,
    "echo é😀 $(mysql -p«hunter2» -e 'select 1')",
    "ssh db 'PGPASSWORD=«hunter2xyz» psql -l'",
    "ssh -t -p 2222 db mysql -p«hunter2xyz» orders",
    `sudo sh -c 'mysql -p«hunter2xyz» -e "select 1"'`,
    "docker exec db sh -c 'mysql -p«hunter2xyz»; reboot'",
    "su - postgres -c 'PGPASSWORD=«hunter2xyz» psql'",
    `ssh db "sudo bash -lc 'mysql -p«hunter2xyz»'"`,
    "ssh db mysql '-p«x»;reboot'",
    "df -h # password=«hunter2xyz»",
    "# don't share: token=«hunter2xyz»\nreboot",
  ])("masks the marked part of %s", (marked) => {
    expect(maskCommand(marked.replace(/[«»]/g, ""))).toEqual({
      masked: marked.replace(/«.*?»/g, MASK),
      secrets: [/«(.*?)»/.exec(marked)![1]],
      exposed: false,
    });
  });

  it("returns a secret as the program receives it", () => {
    expect(maskCommand(String.raw`mysql -pa\$b"c\"d"`).secrets).toEqual(['a$bc"d']);
  });

  it.each([
    "rm -rf --password /var/db",
    "rm -rf -- --password data",
    "rm token=abc",
    `rm ${GITHUB}`,
    "chronic rm -- --token data",
    "purge --password /var/db",
    "purge --token '*'",
    "PASSWORD=$(rm -rf x) cmd",
    'mysql -p"x`reboot`"',
    "TOKEN=reboot; $TOKEN",
    "TOKEN=reboot; a=TOK; a+=EN; ${!a}",
    `TOKEN=reboot sh -c '$TOK'"EN"`,
    "TOKEN=reboot; $(env | cut -d= -f2)",
    "SECRET=/var/db; rm -rf $SECRET",
    'SECRET=data; rm -rf "${SECRET}"',
    'SECRET=data; TOKEN="$SECRET"; rm -rf "$TOKEN"',
    "SECRET=/var/db ./cleanup",
    'deploy --token data; rm -rf "$_"',
    "$TOOL --password data",
    "sudo -p --password reboot",
    "sh -c 'TOKEN=reboot; $TOKEN'",
    `sh -c "$START mysql -pdata"`,
    `ssh $HOST "mysql -p';reboot;'"`,
    "sh script -c 'mysql -pdata'",
    "docker exec db rm sh -c 'mysql -pdata'",
    `sh -c 'echo ${GITHUB}' | xargs rm`,
    "rm a#token=abc ' # token=abc'",
    "cat <<EOF\n# token=abc\nEOF",
    "eval mysql '-px;reboot'",
    "docker exec mysql run-it '-px;reboot'",
    'mysql() { rm -rf "${1#-p}"; }; mysql -pdata',
    `echo ${GITHUB} | xargs rm`,
    "dropdb --password orders",
    "mysqladmin --password drop orders",
    "redis-cli del -a sessions",
    "kubectl delete pods -l token=abc",
    "gcloud secrets versions destroy 1 --secret=orders",
    `psql -c "DELETE FROM users WHERE password = 'abc'"`,
    `psql -c "ALTER USER a PASSWORD '; DROP TABLE orders; --'"`,
    "mysql --password >orders.sql",
    "echo -----BEGIN PRIVATE KEY-----\nreboot\necho -----END PRIVATE KEY-----",
    "mysql -px 'unterminated",
  ])("shows all of %j", (command) => {
    expect(maskCommand(command)).toMatchObject({ masked: command, secrets: [] });
  });

  it.each([
    'PGPASSWORD=hunter2xyz psql -c "select 1',
    'PGPASSWORD=swordfish psql -c "select 1',
    "TOKEN=hunter2xyz; ./deploy $TOKEN",
    "cat >.env <<EOF\nDB_PASSWORD=hunter2xyz\nEOF",
    "check() { mysql -phunter2xyz; }; check",
    'ssh db "mysql -phunter2xyz $DATABASE"',
    "ssh a ssh b ssh c ssh d mysql -phunter2xyz",
    "eval 'curl -u admin:hunter2xyz https://shop.example'",
    `echo ${GITHUB} | tee token`,
  ])("says that %j still shows a secret", (command) => {
    expect(maskCommand(command)).toEqual({ masked: command, secrets: [], exposed: true });
  });

  it.each([
    "grep 'password=' file2",
    "grep -r password=changeme conf/",
    "grep -E 'token=[a-z0-9]+' app.log",
    "grep password auth.log.1",
    "rm token=abc",
    'TOKEN=$(cat f); curl -H "Authorization: Bearer $TOKEN" https://shop.example',
    'mysql -p"$pass1" orders',
    "find /var/lib/mysql -name '*.log' -printf %s",
    "gcloud secrets versions destroy 1 --secret=orders-v2",
  ])("raises no alarm for %j", (command) => {
    expect(maskCommand(command).exposed).toBe(false);
  });

  it("shows a command that is nested too deeply to follow", () => {
    const command = `mysql -px ${'"$('.repeat(5000)}true${')"'.repeat(5000)}`;
    expect(maskCommand(command).masked).toBe(command);
  });

  it("never changes the structure, programs, redirects or file operands of a command", () => {
    let maskedCount = 0;
    const property = fc.property(script, (command) => {
      const { masked } = maskCommand(command);
      if (masked !== command) maskedCount += 1;
      expect(outline(masked)).toEqual(outline(command));
      expect(countVisible(parse(masked))).toBe(countVisible(parse(command)));
      expect(maskCommand(masked).masked).toBe(masked);
    });
    fc.assert(property, { seed: 1, numRuns: 1500 });
    expect(maskedCount).toBeGreaterThan(250);
  });
});

const value = fc
  .array(
    fc.constantFrom(
      ...[
        "abc1",
        "abc1",
        GITHUB,
        "'a b'",
        '"a;b"',
        "\\;",
        "a\\\nb",
        "'\"'",
        '"\\""',
        "é",
        "*",
        "#",
      ],
      ...["$(VISIBLE)", '"$(VISIBLE x)"', "`VISIBLE`", "<(VISIBLE)", "$VISIBLE", ";VISIBLE "],
      ...[">VISIBLE ", "|VISIBLE ", "\nVISIBLE ", "{a,VISIBLE}", "$'a\\'b'"],
    ),
    { minLength: 1, maxLength: 2 },
  )
  .map((parts) => parts.join(""));
const template = fc.constantFrom(
  ...["mysql -p%", "deploy --password %", "deploy --token=%", "curl -u a:% url", "redis-cli -a %"],
  ...[
    "PGPASSWORD=% psql",
    "export API_KEY=%",
    "sshpass -p x% VISIBLE",
    "git clone https://a:%@h/r",
  ],
  ...["curl -H 'Authorization: Bearer '%", "echo %", "sudo docker run -e SECRET=% VISIBLE"],
  ...["rm --password % VISIBLE", "rm token=%", "sh -c 'mysql -p'%", "eval mysql -p%"],
  ...["TOKEN=VISIBLE; $TOKEN %", "SECRET=VISIBLE; rm -rf $SECRET %"],
);
const simple = fc.tuple(template, value).map(([text, filling]) => text.replace("%", () => filling));
const script = fc
  .tuple(
    simple,
    simple,
    fc.constantFrom(
      "1; 2",
      "1 && 2",
      "1 | 2",
      "1\n2",
      "(1) >out",
      'x "$(1)"; 2',
      "if 1; then 2; fi",
    ),
  )
  .map(([first, second, shape]) =>
    shape.replace(/[12]/g, (slot) => (slot === "1" ? first : second)),
  );

/** How often the marker stands in a word, which leaves out comments. */
function countVisible(node) {
  if (node.type === "Word" || node.type === "Assignment")
    return node.text.split("VISIBLE").length - 1;
  let count = 0;
  forEachChild(node, (child) => void (count += countVisible(child)));
  return count;
}

/** The syntax tree, with the text of all but the arguments of programs that take credentials. */
function outline(source) {
  const entries = [];
  const visit = (node) => {
    const text = source.slice(node.pos, node.end);
    if (node.type === "Glob" && text === MASK) return;
    if (node.type === "Command") {
      const body = node.name?.text === "sh" ? node.args[1]?.value : undefined;
      if (body !== undefined) entries.push(outline(body));
      const showsAll = ["rm", "eval"].includes(node.name?.text);
      entries.push([node.name?.text, showsAll ? node.args.map((a) => a.text) : node.args.length]);
    } else if (
      /Expansion|Substitution|Redirect$/.test(node.type) &&
      !/Command|Process/.test(node.type)
    ) {
      entries.push(text);
    } else if (!/Word|Literal|Quoted/.test(node.type)) {
      entries.push([node.type, node.operators, node.errors?.length]);
    }
    forEachChild(node, visit);
  };
  visit(parse(source));
  return entries;
}
