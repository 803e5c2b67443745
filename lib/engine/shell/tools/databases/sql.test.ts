import { describe, expect, it } from "vitest";
import { readSql } from "./sql";

const isRead = (sql, dialect = "postgres") => {
  const { actions, unknown, secret } = readSql(sql, dialect);
  return actions.length === 0 && !unknown && !secret;
};
const targets = (sql) =>
  readSql(sql, "postgres").actions.flatMap((it) =>
    it.targets.map(({ kind, name }) => `${kind} ${name}`),
  );

describe("readSql", () => {
  it.each([
    "select 'drop table a; --' as \"delete\" -- truncate b",
    "/* update */ WITH n AS (SELECT count(*) FROM t) SELECT * FROM n; show all;",
    "select $x$ '; delete from t $x$",
    "explain (costs off) delete from t",
    "select a::text from t",
    "explain analyze select pg_catalog.now()",
    "\\dt+ public.*\nselect 1",
  ])("takes for a read: %s", (sql) => expect(isRead(sql)).toBe(true));

  it.each([
    ["postgres", "select 1; delete from t"],
    ["postgres", "with gone as (delete from t returning *) select * from gone"],
    ["postgres", "explain (analyze, buffers) update t set a = 1"],
    ["postgres", "select * into copy_of_t from t"],
    ["postgres", "select * from t for update"],
    ["postgres", "select pg_terminate_backend(7)"],
    ["postgres", "select tidy_up()"],
    ["postgres", "select mine.count(1)"],
    ["postgres", 'select "count"/**/(1)'],
    ["postgres", "select E'\\''; drop table t; --'"],
    ["postgres", "/* /* */ ' */ drop table t; -- '"],
    ["postgres", "select 1 --x\rdrop table t"],
    ["postgres", "select 'drop table t' \\gexec"],
    ["postgres", "\\echo `id`"],
    ["postgres", "\\dt \\! id"],
    ["postgres", "copy t to program 'sh'"],
    ["postgres", "table pg_shadow"],
    ["postgres", "select 'open"],
    ["mysql", "select 1 /*! ; drop table t */"],
    ["mysql", "select 1--1; drop table t"],
    ["mysql", "select 1 # '\n; drop table t; # '"],
    ["mysql", "select 1 into outfile '/x'"],
    ["mysql", "use a\nsystem id"],
    ["mysql", "select 1 \\! id"],
    ["postgres", "select :LAST_ERROR_MESSAGE"],
    ["clickhouse", "show tables into outfile 'x'"],
    ["sqlite", "select 1\n go\ndrop table t"],
    ["sqlite", ".shell id"],
    ["sqlite", "pragma journal_mode = off"],
    ["sqlite", "select writefile('a', 'b')"],
    ["clickhouse", "select * from url('http://example.com')"],
  ])("does not take for a read in %s: %j", (dialect, sql) =>
    expect(isRead(sql, dialect)).toBe(false),
  );

  it("names what a statement changes, and says when it may reach more", () => {
    expect(targets('TRUNCATE ONLY shop.carts, "Visits"')).toEqual([
      "table carts",
      "database shop",
      "table visits",
    ]);
    expect(targets("drop table if exists a cascade")).toEqual(["table a", "table null"]);
    expect(targets("drop database shop")).toEqual(["database shop", "table *"]);
  });
});
