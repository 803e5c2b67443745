import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/fixtures";
import { inspect } from "../support/inspect";
import { BIN, runBelay, startServer } from "../support/server";
import {
  addLocalHost,
  approve,
  comeAlive,
  createAccount,
  openDialog,
  press,
  runStatus,
  startRun,
  visit,
} from "../support/steps";

test.skip(!process.env.BELAY_TEST_SANDBOX, "It needs bubblewrap.");

const HOST = "web-1 (supervised)";
const CONFIG = "port = 8080\nworkers = 2\nlog = info\n";
const TUNE = String.raw`
open(my $in, "<", "app.conf") or die; my $text = join "", <$in>;
$text =~ s/workers = 2/workers = 8/;
open(my $out, ">", "app.conf") or die; print $out $text;
mkdir "notes"; open(my $note, ">", "notes/tuned.txt") or die; print $note "More workers\n";
print "Tuned app.conf\n";
`;

async function addHost(page, folder) {
  const cwd = await addLocalHost(page, folder);
  writeFileSync(join(cwd, "app.conf"), CONFIG);
  return (name) => join(cwd, name);
}

/** What `belay approvals` prints. */
function listApprovals({ dataDir, server }) {
  const key = runBelay(["token", "create", "--data", dataDir, "--role", "viewer"]).stdout.trim();
  return runBelay(["approvals"], { BELAY_URL: server.url, BELAY_KEY: key }).stdout;
}

test("a rehearsed edit shows its diff, and is approved, applied and undone", async ({
  belay,
  folder,
  page,
}) => {
  const at = await addHost(page, folder);
  const card = page.getByRole("article");
  writeFileSync(at("tune.pl"), TUNE);

  await startRun(page, "Command", "perl tune.pl", HOST);
  await expect(runStatus(page)).toHaveText("Needs approval");
  await visit(page, "/approvals");
  await expect(card).toContainText("Rehearsed.");
  await expect(card).toContainText("Approving makes the rehearsed changes.");
  await expect(card.getByRole("group", { name: "Changes in 2 text files" })).toContainText(
    "-workers = 2+workers = 8",
  );
  await expect(card.getByRole("cell", { name: "notes/tuned.txt" })).toBeVisible();
  await expect(card.getByText("Tuned app.conf")).toBeHidden();
  await card.getByText("What it printed in the rehearsal").press("Enter");
  await expect(card.getByText("Tuned app.conf")).toBeVisible();
  expect(listApprovals(belay)).toMatch(/\(rehearsed\).*\+workers = 8.*Approving makes/s);
  expect(readFileSync(at("app.conf"), "utf8")).toBe(CONFIG);
  await inspect(page, "rehearsed");

  await visit(page, "/runs/1");
  await comeAlive(page.getByLabel("Undo"));
  await page.getByLabel("Undo").selectOption("true");
  await approve(page, "web-1");
  await expect(runStatus(page)).toHaveText("Finished");
  await expect(card).toContainText("Made from its rehearsal");
  expect(readFileSync(at("app.conf"), "utf8")).toContain("workers = 8");
  expect(existsSync(at("notes/tuned.txt"))).toBe(true);
  await inspect(page, "rehearsed-applied");

  await press(page, "Restore");
  await expect(page.getByText(/^Restored 1 file/)).toBeVisible();
  expect(readFileSync(at("app.conf"), "utf8")).toBe(CONFIG);
});

test("a card says when a yes runs a program for real, or outside the fence", async ({
  belay,
  folder,
  page,
}) => {
  test.slow();
  const at = await addHost(page, folder);
  const card = page.getByRole("article");

  await startRun(page, "Command", "lsof -v 2> versions.txt; true", HOST);
  await expect(card).toContainText("It will run outside the fence");
  await expect(card).toContainText("lsof needs the machine itself.");
  expect(listApprovals(belay)).toContain("It will run outside the fence. lsof needs");
  await inspect(page, "unfenced");
  await approve(page, "web-1");
  await expect(card).toContainText("How it ranUnfenced");

  writeFileSync(at("tune.pl"), `${TUNE}exit 3;`);
  await startRun(page, "Command", "perl tune.pl", HOST);
  await expect(card).toContainText("Rehearsed in part.");
  await expect(card).toContainText("Failed in the rehearsal, with exit code 3.");
  await inspect(page, "rehearsed-in-part");
  await openDialog(page, "Approve…");
  await expect(page.getByRole("dialog")).toContainText("runs it for real, inside the fence");
  await inspect(page, "rehearsed-confirm");
  await page.keyboard.press("Escape");
  await approve(page, "web-1");
  await expect(card).toContainText("How it ranFenced");

  writeFileSync(at("draw.pl"), 'open(my $out, ">", "lot.txt") or die; print $out rand(), "\\n";');
  await startRun(page, "Command", "perl draw.pl", HOST);
  await approve(page, "web-1");
  await expect(card).toContainText("What it writes differs each time");
  await inspect(page, "rehearsed-varies");
});

test("the guided start shows the script's bug, and fits every screen", async ({ belay, page }) => {
  void belay;
  await inspect(page, "first-steps");
  await press(page, "Rehearse it");
  await expect(runStatus(page)).toHaveText("Stopped");
  await expect(page.getByText("Next: stop an accident")).toBeVisible();
  await inspect(page, "first-steps-script");

  await visit(page, "/check");
  await comeAlive(page.getByLabel("Command", { exact: true }));
  await page.getByLabel("Command", { exact: true }).fill("perl home/bin/prune-backups.pl");
  await expect(page.getByRole("article")).toContainText(/Unknown\..*This page rehearses nothing/);
  await inspect(page, "check-unrehearsed");
});

test("without user namespaces, the guided start says so and goes on without the script", async ({
  folder,
  page,
}) => {
  const launcher = join(folder, "launcher.cjs");
  const restricted = "--dev-bind / / --unshare-user --disable-userns --die-with-parent".split(" ");
  const call = JSON.stringify([...restricted, process.execPath, BIN]);
  writeFileSync(
    launcher,
    `require("child_process").spawn("bwrap", ${call}.concat(process.argv.slice(2)), { stdio: "inherit" });`,
  );
  const args = ["--port", "0", "--data", join(folder, "data"), "--no-model"];
  const server = await startServer(args, {}, launcher);
  try {
    await createAccount(page, server.setupLink, "First Admin", "admin@example.com");
    const step = page.getByRole("listitem").filter({ hasText: "Catch a bug in a script" });
    await expect(step).toContainText("A rehearsal cannot start here");
    await expect(step.getByRole("button")).toHaveCount(0);
    await inspect(page, "first-steps-unrehearsed");
    await press(page, "Put it to the guard");
    await expect(page.getByText("Next: approve a clean-up")).toBeVisible();
    await press(page, "Ask to run it");
    await expect(page.getByRole("article")).toContainText("It will run outside the fence");
    await inspect(page, "no-fence");
  } finally {
    await server.stop("SIGKILL");
  }
});
