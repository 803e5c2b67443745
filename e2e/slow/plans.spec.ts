import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TRIAL_FOLDER } from "@/lib/agents/planner/investigator/trial";
import { investigates } from "@/lib/testing/answers";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { addLocalHost, approve, press, runStatus, startRun, visit } from "../support/steps";

test.skip(!process.env.BELAY_TEST_SANDBOX, "It needs bubblewrap.");

const { look, plan, finish } = investigates;
const CHECK = "test -e conf";
/** By a sign of each question, and not in order: the server may begin the test before its restart. */
const RIGHT_ANSWERS = Object.entries({
  "212 messages sent": finish(),
  "listens on port": plan(["sed -i s/10025/10024/ conf/relay.conf", CHECK]),
  "held by process": plan(["rm run/send.lock", CHECK]),
  "crash.dump": plan([`rm ${TRIAL_FOLDER}/tmp/crash.dump`, CHECK]),
  "must be a number": plan(["sed -i s/four/4/ conf/relay.conf", CHECK]),
  "No mail goes out": look("cat logs/relay.log"),
});

test("a model that passes the test plans two steps, which one yes runs, and is then answered", async ({
  belay,
  folder,
  ollama,
  page,
}) => {
  ollama.answerPlannerTest = ({ messages }) =>
    RIGHT_ANSWERS.find(([sign]) => messages.at(-1)!.content.includes(sign))![1];
  await belay.restart("SIGTERM");
  await visit(page, "/settings/models");
  await expect(page.getByText("passed the planner's test, with 6 of 6 right")).toBeVisible();
  await inspect(page, "planner-score");

  const cwd = await addLocalHost(page, folder);
  mkdirSync(join(cwd, "run"));
  writeFileSync(join(cwd, "app.conf"), "workers = 4\nport = 9001\n");
  writeFileSync(join(cwd, "run/app.lock"), "4411\n");
  ollama.script(
    look("ls . run", "cat app.conf"),
    plan(
      ["sed -i s/9001/9000/ app.conf", "grep -q 9000 app.conf"],
      ["rm run/app.lock", "test ! -e run/app.lock"],
    ),
    finish("The port was wrong. Shall I look at the workers too?"),
  );
  await startRun(page, "Task", "The app does not start. Mend it.", "web-1 (supervised)");
  await expect(page.getByRole("list", { name: "The rest of the plan" })).toContainText(
    "Then: Deletes run/app.lock",
  );
  await inspect(page, "plan");
  await approve(page);
  await expect(runStatus(page)).toHaveText("Finished");
  expect(readFileSync(join(cwd, "app.conf"), "utf8")).toContain("9000");
  expect(existsSync(join(cwd, "run/app.lock"))).toBe(false);
  await inspect(page, "plan-done");

  ollama.script(look("grep workers app.conf"), finish());
  await page.getByLabel("Answer the planner").fill("Yes, do");
  await press(page, "Go on in a new run");
  await expect(page.getByText("It answers an earlier task")).toBeVisible();
  await expect(runStatus(page)).toHaveText("Finished");
});
