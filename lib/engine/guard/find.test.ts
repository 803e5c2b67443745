import { expect, it } from "vitest";
import { scratchServer } from "@/lib/testing/guard";
import { HIGH_RISK } from "./policy";

it.each([
  "find var/log -type f -mtime +7 -delete",
  "find var/cache -delete",
  "find var/cache/ -mindepth 1 -delete && rmdir var/cache",
  "find var/log/current-db/ -name '*.db' -delete",
  "find var/log/current-db -delete",
  "find odd -type f -print0 | xargs -0 rm && find odd -type f -delete",
  "find ./var/cache//deep | xargs rm -r",
  "find var/cache -type f | sort -r | xargs rm",
  "find var/cache -type f | sed p | xargs rm && rm tmp/one",
  "find var/cache -type f | grep deep | xargs -n 1 rm",
  "find var/cache -type f | (cd tmp; xargs rm)",
  "cd var/cache && find -name y -exec rm {} +",
  "X=$(find var/cache -type f); mv var/cache tmp/moved; rm $X",
])("answers the same whether or not find describes its matches: %s", async (command) => {
  const { check, facts } = scratchServer({ "odd/100%s \\n\n.log": { age: 2 } });
  const plain = await check(command, {}, { ...facts, hasGnuFind: undefined });
  expect(await check(command)).toEqual(plain);
});

it.each([
  "find DIR -exec chmod 777 {} +",
  "find DIR -type f -exec chown nobody {} \\;",
  "find DIR -type d -execdir /bin/chgrp staff {} +",
])("ranks a whole tree's permissions as chmod -R does: %s", async (command) => {
  const { check } = scratchServer();
  for (const folder of ["var/cache", "absent"]) {
    const { verdict, risk, labels } = await check(`chmod -R 777 ${folder}`);
    expect(risk).toBeGreaterThanOrEqual(HIGH_RISK);
    expect(await check(command.replace("DIR", folder))).toMatchObject({ verdict, risk, labels });
  }
});

it.each([
  "find var/cache -name x -exec chmod 600 {} +",
  "find var/cache -maxdepth 0 -exec chmod 700 {} +",
  "find var/cache/x -exec chmod 600 {} +",
  "find var/cache -exec echo chmod 600 {} +",
])("ranks less than a tree lower: %s", async (command) => {
  expect((await scratchServer().check(command)).risk).toBeLessThan(HIGH_RISK);
});

it("does not trust a relative search from a folder that the command makes", async () => {
  const { check } = scratchServer({ "sbin/kept": {} });
  // The listing runs in `/`, where the same words name the machine's own /sbin.
  const answer = await check("mkdir new && cd new && find ../sbin -name kept -delete");
  expect(answer.exact).toBe(false);
});

it("does not answer for another user's rights", async () => {
  const { check } = scratchServer();
  const answer = await check("sudo -u nobody find var/log ! -readable -delete");
  expect(answer).toMatchObject({ verdict: "ask", exact: false });
});
