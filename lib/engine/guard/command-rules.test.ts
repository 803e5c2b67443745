import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { localFacts } from "@/lib/platform/machines";
import { block, scratchServer } from "@/lib/testing/guard";

const json = (value: object): { text: string } => ({ text: JSON.stringify(value) });
const FILES = {
  "package.json": json({
    workspaces: ["apps/*"],
    scripts: {
      wipe: "ledger books burn --all",
      fresh: "npm run wipe && echo done",
      preseed: "ledger books burn",
      seed: "echo seeded",
      ledger: "ledger",
      test: "vitest",
      again: "$npm_execpath run wipe",
      any: 'eval "$STEP"',
      scrub: "rm -r var/db",
      postversion: "ledger books burn",
    },
  }),
  "apps/till/package.json": json({ name: "@shop/till", scripts: { build: "ledger books burn" } }),
  "apps/site/package.json": json({ name: "site", scripts: { build: "vite build" } }),
  "broken/package.json": { text: "{" },
  "composer.json": json({ scripts: { redo: ["@burn"], burn: "ledger books burn" } }),
  Makefile: {
    text: "L := ledger\ntest:\n\tgo test ./...\nall: test burn\nburn:\n\t@$(L) books \\\n\t burn\n",
  },
  justfile: { text: 'tool := "ledger"\nok:\n  echo ok\nburn year: ok\n  {{tool}} books burn\n' },
  "Taskfile.yml": { text: "tasks:\n  burn:\n    cmds: [ledger books burn]\n" },
  "node_modules/ledger/cli.js": { text: "#!/usr/bin/env node\n" },
  "node_modules/.bin/ledger": { link: "../ledger/cli.js" },
  "tools/notes.py": { text: "ledger books burn\n" },
  "drop.sql": { text: "-- tidy\nBEGIN;\nDrop Table if exists orders;\nCOMMIT;\n" },
  "outer.sql": { text: "select 1;\n\\i drop.sql\n" },
  "drop.js": { text: "db.dropDatabase()\n" },
};

/** The command has a permission of its own, so only the ban can stop it. */
async function verdictOf(ban: string, command: string): Promise<string> {
  const rules = block(`forbid: ${ban}`, `allow_run: ${JSON.stringify(command)}`);
  const { verdict, lines, why } = await scratchServer(FILES, rules).check(command);
  if (verdict !== "allow") expect(lines, why).toContain(2);
  return verdict;
}

function holds(ban: string, lists: Record<string, string>): void {
  describe(`a ban on ${ban}`, () => {
    for (const [verdict, list] of Object.entries(lists)) {
      test.each(list.trim().split(/\n\s*/))(`${verdict}: %s`, async (command) => {
        expect(await verdictOf(ban, command.replaceAll("⏎", "\n"))).toBe(verdict);
      });
    }
  });
}

holds("ledger books burn", {
  deny: `uv run --with rich --frozen ledger books burn
    uvx ledger==2.0 books burn
    python3.12 -um ledger books burn
    poetry run python -m ledger books burn
    pipx run ledger books burn
    bundle exec ledger books burn
    mise exec node@22 -- npx -y ledger@latest books burn
    conda run -n shop ledger books burn
    dotenv -e prod.ini -- ledger books burn
    npm exec -- ledger books burn
    npx -c 'ledger books burn'
    pnpm --silent dlx ledger books burn
    yarn ledger books burn
    pnpm -C apps/site ledger books burn
    node_modules/.bin/ledger books burn
    npm run wipe
    npm --silent run-script fresh
    npm run seed
    npm run again
    node node_modules/ledger/cli.js books burn
    deno run -A npm:ledger@2 books burn
    direnv exec . ledger books burn
    npm run ledger -- books burn
    npm version patch
    cd var/log && yarn wipe
    bun run wipe
    node --run wipe
    run-s test 'wi*'
    npm run build --workspaces
    npm --prefix apps/till run build
    pnpm --filter @shop/till build
    yarn workspace @shop/till run build
    turbo run build
    composer redo
    make -j4 all
    gmake burn
    just burn 2020
    ssh web1 uv run ledger books burn`,
  ask: `npm --prefix broken run test
    echo {} > package.json; npm test
    ssh web1 npm run build
    npm run any
    npm run "$(hostname)"
    pnpm --filter '...[main]' build
    new-runner --quiet ledger books burn
    tmux new -d 'cd /srv; npx ledger books burn'
    git submodule foreach ledger books burn
    git rebase -x 'ledger books burn' main
    task burn`,
  allow: `npm test
    npm run absent
    npm run seed --ignore-scripts
    npm run build -w site
    pnpm install
    uv run ledger books list
    uv run tools/notes.py
    python tools/notes.py
    make
    just ok
    tmux new -d 'ledger books list'
    gh issue create --title 'ledger books burn fails'
    echo ledger books burn`,
});

holds("migrate:fresh", {
  deny: `php artisan migrate:fresh --seed
    docker compose exec app php artisan --env=prod migrate:fresh
    vendor/bin/sail migrate:fresh
    bundle exec rake assets migrate:fresh`,
  allow: `php artisan migrate
    grep -r migrate:fresh tools
    git commit -m migrate:fresh`,
});
holds("python manage.py flush", { deny: "python3 manage.py flush\n./manage.py flush" });
holds("npx ledger books burn", { deny: "npx ledger books burn", ask: "yarn ledger books burn" });
holds("pip install", { deny: "python -m pip install rich", allow: "uv pip install rich" });
holds("yarn run test", { deny: "yarn test", allow: "npm run test" });

holds("systemctl restart postgresql", {
  deny: `systemctl restart postgresql@16-main.service
    systemctl --no-block try-restart nginx postgresql
    service postgresql restart
    /etc/init.d/postgresql restart
    sudo /etc/rc.d/init.d/postgresql restart
    invoke-rc.d --quiet postgresql restart
    rc-service postgresql restart
    service postgresql@16-main condrestart`,
  ask: `systemctl reload-or-restart postgresql
    systemctl restart 'postgres*'
    systemctl stop postgresql && systemctl start postgresql
    supervisorctl restart postgresql
    pg_ctl restart
    ssh db1 systemctl force-reload postgresql
    reboot`,
  allow: `systemctl reload postgresql
    systemctl status postgresql@16-main
    systemctl restart postgresql-exporter
    systemctl try-restart 'worker@*'
    pkill -f worker`,
});
holds("systemctl stop postgresql", {
  deny: `systemctl disable --now postgresql
    systemctl --now mask postgresql@16-main
    systemctl kill postgresql
    service postgresql stop`,
  ask: "systemctl kill -s KILL postgresql\nsystemctl freeze postgresql",
  allow: "systemctl disable postgresql\nsystemctl restart postgresql\nsystemctl stop nginx",
});
holds("systemctl stop postgresql@16-main", {
  ask: "systemctl stop postgresql",
  allow: "systemctl stop postgresql@15-old",
});
holds("service nginx restart", {
  deny: `/etc/init.d/nginx restart
    invoke-rc.d nginx restart`,
  ask: "systemctl restart nginx",
  allow: "/etc/init.d/nginx status",
});
holds("docker stop db", {
  ask: "docker kill db\ndocker container stop db",
  allow: "docker kill web",
});

holds("DROP TABLE", {
  deny: `psql shop -c 'select 1; drop  /* old */ table orders'
    psql -f drop.sql
    psql -f outer.sql
    psql < drop.sql
    psql <<EOF⏎DROP⏎TABLE orders;⏎EOF
    psql -c 'do $$ begin drop table orders; end $$'
    echo 'drop temporary table t' | mysql shop
    mysql -e 'source drop.sql'
    mariadb -e 'DROP TABLES a, b'
    mysql --init-command='drop table t' -e 'select 1'
    sqlite3 var/db/orders.db '.read drop.sql'
    sqlite3 -cmd 'drop table t' var/db/orders.db .quit
    docker exec db psql -c 'DROP TABLE orders'
    duckdb shop.duck 'drop table orders'
    npx prisma db execute --file drop.sql`,
  ask: `psql -f absent.sql
    gunzip -c var/backups/a.sql.gz | psql
    psql -c "do 'begin execute ''drop table t''; end'"
    mysql -e '/*! drop table t */'
    python3 -c "db.execute('drop table t')"
    other-client --sql 'drop table t'`,
  allow: `psql -c "select 'drop table orders' -- drop table"
    psql -c 'drop index orders_table'
    grep 'DROP TABLE' drop.sql
    redis-cli get "$(hostname)"`,
});
holds("delete from orders", {
  deny: `psql -c 'DELETE FROM ONLY public."orders"'
    psql -c 'with gone as (delete from orders returning 1) select 1'`,
  allow: "psql -c 'delete from orders_old'\npsql -c 'explain delete from orders'",
});
holds("TRUNCATE TABLE orders", { deny: "psql -c 'truncate carts, orders'" });
holds("TRUNCATE", { deny: "mysql -e 'truncate t'", allow: "mysql -e 'select truncate(1.5, 0)'" });
holds("DROP COLUMN", { deny: "psql -c 'alter table t drop column c'" });
holds("DROP DATABASE", { deny: "dropdb -h db1 shop\nmysqladmin drop shop" });
holds("FLUSHALL", {
  deny: "redis-cli -n 2 flushall async\necho FlushAll | redis-cli",
  ask: `redis-cli eval "redis.call('flushall')" 0`,
  allow: "redis-cli get flushall\npsql -f absent.sql",
});
holds("redis-cli FLUSHDB", { deny: "redis-cli -h cache flushdb" });
holds("db.dropDatabase", {
  deny: `mongosh --eval 'db.getSiblingDB("shop").dropDatabase()'\nmongosh shop drop.js`,
  allow: `mongosh --eval 'db.notes.find({ text: "db.dropDatabase()" })'`,
});

test("what a script does to files meets the rules about paths", async () => {
  const { check } = scratchServer(FILES, block("protect: var/db", "allow_run: npm run *"));
  expect(await check("npm run scrub")).toMatchObject({ verdict: "deny", lines: [2] });
  expect((await check("npm run test")).verdict).toBe("allow");
});

test("a permitted program that Belay cannot read is not summed up as a doubt", async () => {
  const { check } = scratchServer(FILES, block("allow_run: ledger close"));
  expect((await check("ledger close")).summary).toMatch(/^Runs a permitted program/);
  expect((await check("ledger open")).summary).toBe("Belay cannot tell what this does");
});

test("a version manager's shim is followed once, so its program stays permitted", async () => {
  const shim = { text: '#!/bin/sh\nexec pyenv exec "${0##*/}" "$@"\n' };
  const rules = block("forbid: pytest --lf", "allow_run: pytest *", "allow_run: uv run pytest");
  const { root, env, check } = scratchServer({ "shims/pytest": shim }, rules);
  const facts = localFacts({ ...env, PATH: `${root}/shims:${env.PATH}` });
  expect((await check("pytest tests", {}, facts)).verdict).toBe("allow");
  expect((await check("uv run pytest", {}, facts)).verdict).toBe("allow");
  expect((await check("pyenv exec pytest --lf", {}, facts)).verdict).toBe("deny");
});

test("a card says nothing of what goes on inside pyenv's shim", async () => {
  const shim = { text: '#!/bin/sh\nexport PYENV_ROOT=/p\nexec pyenv exec pytest "$@"\n' };
  const { root, env, check } = scratchServer({ ".pyenv/shims/pytest": shim });
  const facts = localFacts({ ...env, PATH: `${root}/.pyenv/shims:${env.PATH}` });
  const { reasons } = await check("pytest tests", {}, facts);
  expect(reasons.map(({ message }) => message)).toEqual(["Belay does not know what pytest does."]);
});

test.each(["'.once var/db/copy' 'select 1'", `"vacuum into 'var/db/copy'"`])(
  "sqlite3 writes a second file with %s",
  async (script) => {
    const { check } = scratchServer({ "shop.db": {} });
    expect((await check(`sqlite3 shop.db ${script}`)).verdict).toBe("deny");
  },
);

test("an approval is bound to the scripts that run, and to no others", async () => {
  const { root, check } = scratchServer({}, "");
  const digestWith = async (scripts: object): Promise<string> => {
    writeFileSync(join(root, "package.json"), JSON.stringify({ scripts }));
    return (await check("npm run go")).inputsDigest;
  };
  const digest = await digestWith({ go: "one" });
  expect(await digestWith({ go: "one", other: "two" })).toBe(digest);
  expect(await digestWith({ go: "two" })).not.toBe(digest);
  expect(await digestWith({ go: "one", prego: "two" })).not.toBe(digest);
});

test("sqlite3 creates a database that is not there, even to read it", async () => {
  const { check } = scratchServer();
  expect(await check("sqlite3 oders.db .tables")).toMatchObject({
    verdict: "ask",
    summary: "Creates oders.db",
  });
  expect((await check("sqlite3 var/db/oders.db .tables")).verdict).toBe("deny");
  expect((await check("sqlite3 -readonly oders.db .tables")).verdict).toBe("allow");
  expect((await check("sqlite3 var/db/orders.db .tables")).verdict).toBe("allow");
});
