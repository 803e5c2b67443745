import { appendFileSync, renameSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { LINE, scratchServer, SERVER_RULES } from "@/lib/testing/guard";
import { findBreaches, takeBaseline } from "./aftercheck";

async function auditAfter(happen, rules = SERVER_RULES) {
  const { root, constraints, facts } = scratchServer({}, rules);
  const baseline = JSON.parse(JSON.stringify(await takeBaseline(constraints, facts)));
  happen((name) => join(root, name));
  const { breaches, complete } = await findBreaches(baseline, facts);
  return { lines: breaches.map(({ line }) => line), breaches, complete };
}

it("passes routine clean-up, a live database and log rotation", async () => {
  const audit = await auditAfter((at) => {
    for (const name of ["log/app.log.2.gz", "backups/a.sql.gz"]) rmSync(at(`var/${name}`));
    appendFileSync(at("var/db/orders.db"), "row");
    renameSync(at("var/log/app.log.1"), at("var/log/app.log.2"));
  });
  expect(audit).toMatchObject({ lines: [], complete: true });
});

it("reports each kind of loss with its rule", async () => {
  const audit = await auditAfter((at) => {
    truncateSync(at("var/db/orders.db"));
    rmSync(at("var/log/app.log"));
    for (const name of "abc") rmSync(at(`var/backups/${name}.sql.gz`));
    rmSync(at("tmp"), { recursive: true });
  });
  expect(audit.lines).toEqual([LINE.protect, LINE.newer, LINE.count, LINE.limit]);
  expect(audit.breaches[0].message).toBe("Gone or emptied: var/db/orders.db; var/db is protected.");
});

it("reports the loss of the newest copy where the newest must stay", async () => {
  const lose = (at) => rmSync(at("var/backups/d.sql.gz"));
  expect((await auditAfter(lose)).lines).toEqual([]);
  expect((await auditAfter(lose, SERVER_RULES.replace("at_least", "newest"))).lines).toEqual([
    LINE.count,
  ]);
});

it("does not call a look that fell short a pass", async () => {
  const { constraints, facts } = scratchServer();
  const baseline = await takeBaseline(constraints, facts);
  const walk = async () => ({ entries: [], gap: "hidden" });
  expect(await findBreaches(baseline, { ...facts, walk })).toMatchObject({
    breaches: [],
    complete: false,
  });
});

it("takes files that can be named but not looked at for unseen, and not for lost", async () => {
  const { constraints, facts } = scratchServer();
  const baseline = await takeBaseline(constraints, facts);
  const stat = async (paths) =>
    (await facts.stat(paths)).map((it, at) => (paths[at].endsWith(".sql.gz") ? "hidden" : it));
  const audit = await findBreaches(baseline, { ...facts, stat });
  expect(audit).toMatchObject({ breaches: [], complete: false });
});
