import { expect, test } from "vitest";
import { readScripts } from "./statements";

test.each([
  [
    "WITH gone AS (DELETE FROM a RETURNING id) DELETE FROM b WHERE id IN (SELECT id FROM gone)",
    "cannot count",
  ],
  ["INSERT INTO a VALUES (1) ON CONFLICT (id) DO UPDATE SET n = 2", "cannot count"],
  ["DELETE FROM a WHERE CURRENT OF mine", "cannot count"],
  [
    "SET search_path = archive; DELETE FROM a",
    "Nothing is counted from “SET search_path = archive” on",
  ],
  ["\\c other\nDELETE FROM a", "Nothing is counted from"],
  ["DELETE FROM a WHERE id = :id", "cannot read all"],
])("%s is left uncounted, with the reason", (sql, why) => {
  expect(readScripts([sql], "postgres")).toMatchObject({
    statements: [],
    gaps: [expect.stringContaining(why)],
  });
});

test("a MySQL statement that changes two tables is left uncounted", () => {
  for (const sql of [
    "DELETE a, b FROM a JOIN b USING (id)",
    "UPDATE a, b SET a.n = 1, b.n = 1",
    "UPDATE a JOIN b USING (id) SET n = 1",
  ])
    expect(readScripts([sql], "mysql")).toMatchObject({
      statements: [],
      gaps: [expect.any(String)],
    });
});

test("keywords in strings, comments, names and brackets cut nothing", () => {
  const sql = `UPDATE "from" f SET a = 'x WHERE y', b = (SELECT 1 FROM c WHERE d) -- LIMIT 1\r\nWHERE f.limit > 3`;
  expect(readScripts([sql], "postgres").statements[0]?.selection).toEqual({
    with: "",
    from: '"from" f',
    where: "WHERE f.limit > 3",
    limit: "",
  });
});

test("a setting with no bearing on rows does not end the count", () => {
  const sql = "\\set ON_ERROR_STOP on\nSET client_min_messages = warning;\nDELETE FROM a";
  expect(readScripts([sql], "postgres")).toMatchObject({
    statements: [{ does: "delete" }],
    gaps: [],
  });
});

test("a change that loses nothing has nothing to count", () => {
  expect(
    readScripts(["INSERT INTO a VALUES (1); GRANT ALL ON a TO app"], "postgres"),
  ).toMatchObject({ statements: [], gaps: [] });
});
