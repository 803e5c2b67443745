import { expect, test } from "vitest";
import { openLedger, travelTo } from "@/lib/testing/ledger";
import { exportLedger } from "./export";
import { PLANNER } from "./meter";

async function linesOf(stream) {
  return (await new Response(stream).text()).split("\r\n").slice(1, -1);
}

test("a row has exact amounts, with billed and estimated dollars in their own columns", async () => {
  const { db, call, admin } = await openLedger();
  travelTo("2026-12-24T10:00:00Z");
  await call({ requesterId: admin.id });
  await call({ ...PLANNER, taskType: "清理" }, "qwen3:8b");
  expect(await linesOf(exportLedger(db))).toEqual([
    "1,2026-12-24T10:00:00.000Z,2026-12-24,3,live,anthropic,dear,,,Ada,,30,10,0,billed,0.4,0,1,10000,10000,0,",
    "2,2026-12-24T10:00:00.000Z,2026-12-24,1,live,ollama,qwen3:8b,,,,清理,30,10,0,estimated,0,0.00002,0,0,0,0.00002,",
  ]);
});

test("no text can start a formula or leave its cell", async () => {
  const { db, call } = await openLedger();
  const fields = {
    "=1+1": "'=1+1",
    "+1": "'+1",
    "-1": "'-1",
    " @SUM(A1)": "' @SUM(A1)",
    "＝1": "'＝1",
    "a;=1": `"a;'=1"`,
    'a","=1\n=2': `"a"",""=1\n'=2"`,
    "web-1": "web-1",
  };
  for (const taskType of Object.keys(fields)) await call({ ...PLANNER, taskType });
  const cells = (await linesOf(exportLedger(db))).map(
    (line) => /dear,,,,(.*),30,10,/s.exec(line)[1],
  );
  expect(cells).toEqual(Object.values(fields));
});

test("a month is exported whole across batches, and with no other month", async () => {
  const { db, call, rows } = await openLedger();
  await call(PLANNER);
  const [{ id, ...row }] = await rows();
  const months = Array.from({ length: 1200 }, (_, index) => (index % 3 ? "2020-01" : "2020-02"));
  await db.modelCall.createMany({ data: months.map((month) => ({ ...row, month })) });

  expect(new Set(await linesOf(exportLedger(db, "2020-01"))).size).toBe(800);
  expect(await linesOf(exportLedger(db))).toHaveLength(id + 1200);
  expect(await linesOf(exportLedger(db, "2019-01"))).toEqual([]);
  expect(() => exportLedger(db, "2020-13")).toThrow("like 2026-12");
});
