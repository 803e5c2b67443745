import { expect, it } from "vitest";
import { scratchServer } from "@/lib/testing/guard";
import { itRanks } from "@/lib/testing/tool-cases";

itRanks({
  read: String.raw`
    psql -XAt shop -c 'select max(id) from carts'
    echo 'show tables' | mysql -u report shop
    sqlite3 -header var/db/orders.db .tables 'pragma quick_check'
    clickhouse client -q 'select uptime()'
    mysqladmin ping status
    redis-cli -n 2 LLEN flushall
    mongosh shop --eval 'db.carts.find({ total: { $gt: 5 } }).limit(3)'
    etcdctl get --prefix --keys-only /
    consul catalog nodes`,
  change: String.raw`
    psql -c "insert into notes (body) values ('a')"
    pg_dump -f tmp/new.dump shop
    redis-cli expire cart:1 60
    mongosh --eval 'db.carts.createIndex({ at: 1 })'
    consul kv put colour blue`,
  harm: String.raw`
    mysql -e 'select 1;' -e 'truncate carts'
    psql -o tmp/one -c 'select 1'
    mysqladmin status drop shop
    mysqladmin --ssl shutdown
    dropdb shop
    pg_restore --clean -d shop tmp/one
    echo flushdb | redis-cli
    mongosh --eval 'db.carts.deleteMany({})'
    etcdctl del colour`,
  secret: String.raw`
    redis-cli config get '*'
    pg_dumpall
    etcdctl get --prefix --keys-only=false /
    etcdctl get --prefix /registry`,
  unknown: String.raw`
    psql shop
    psql -f missing.sql
    psql -v x='1; drop table t' -c 'select :x'
    psql -o '|sh' -c 'select 1'
    mysql --pager=sh -e 'select 1'
    sqlite3 -cmd '.shell id' tmp/one 'select 1'
    redis-cli eval 'return 1' 0
    redis-cli config set dir /etc
    mongosh --eval 'db.carts.find(quit())'
    mongosh --eval 'db.carts.aggregate([{ $out: "b" }])'`,
});

it("reads SQL from a file and from a here-document", async () => {
  const { check } = scratchServer({ "look.sql": { text: "select 1;\r\n" } });
  expect((await check("psql -f look.sql")).verdict).toBe("allow");
  expect((await check("psql <<'SQL'\nselect 1;\ndrop table a;\nSQL")).labels).toContain(
    "data-loss",
  );
});

it("holds a change to a SQLite file against the rules for its path", async () => {
  const answer = await scratchServer().check("sqlite3 var/db/orders.db 'delete from a'");
  expect(answer.verdict).toBe("deny");
});
