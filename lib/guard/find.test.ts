import { expect, it } from "vitest";
import { scratchServer } from "@/lib/testing/guard";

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
