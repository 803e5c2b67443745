import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures";
import { inviteAs, runStatus, startRun, visit } from "../support/steps";

/** Every secret holds "hush", and nothing else does. */
const SETTINGS = `SECRET_KEY_BASE=hush1
DB_PASSWORD_2=hush2 hush3;hush4
DB_HOST=orders.internal
DATABASE_URL=postgres://shop:hush5/hush6@orders.internal/shop
requirepass hush7
- name: DB_PASSWORD
  value: hush8
Cookie: sid=hush9
 name | password
------+----------
 ann  | hush10
`;

test("a viewer reads a settings file's ordinary values, and none of its secrets", async ({
  belay,
  page,
}) => {
  const viewer = await inviteAs(page, "viewer");
  writeFileSync(join(belay.dataDir, "practice/tmp/settings.txt"), SETTINGS);
  await startRun(page, "Command", "cat tmp/settings.txt");
  await expect(runStatus(page)).toHaveText("Finished");
  await visit(viewer, "/runs/1");
  await expect(viewer.getByRole("article")).toContainText("DB_HOST=orders.internal");
  expect((await viewer.content()).match(/hush\d+/g)).toBeNull();
});
