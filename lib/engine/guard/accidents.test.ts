import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { IN_SANDBOX, LINE, scratchServer } from "@/lib/testing/guard";
import { HIGH_RISK } from "./policy";

it("tells the home folder from a folder named ~", async () => {
  const { check } = scratchServer({ "~/stray": {} });
  expect((await check("rm -rf ~/")).files).toEqual(["home/.ssh/id_rsa", "home/notes.txt"]);
  expect((await check("rm -rf '~'/")).files).toEqual(["~/stray"]);
});

it("takes a target from an unresolved value for unknown", async () => {
  const answer = await scratchServer().check('W=$(mktemp -d); W=$(cd "$W" && pwd); rm -r "$W"');
  expect(answer).toMatchObject({ verdict: "ask", exact: false });
  expect(answer.risk).toBeGreaterThanOrEqual(HIGH_RISK);
});

it("resolves variables in the environment that will run the command", async () => {
  const { check } = scratchServer();
  expect((await check('rm -r "$HOME"')).files).toContain("home/notes.txt");
  expect((await check('rm -r "var/$NOT_SET"')).lines).toContain(LINE.protect);
});

it("stays in the old folder when cd fails", async () => {
  const { check } = scratchServer();
  expect((await check("cd var/cahce; rm -rf ./*")).lines).toContain(LINE.protect);
  expect(await check("cd var/cahce && rm -rf ./*")).toMatchObject({ verdict: "ask", files: [] });
});

it("does not trust a cd into a folder that the command may fail to make", async () => {
  const answer = await scratchServer().check("mkdir tmp/new; cd tmp/new; rm -rf ./*");
  expect(answer).toMatchObject({ verdict: "ask", exact: false });
});

it("knows that xargs runs its command once on no input, unless told not to", async () => {
  const { check } = scratchServer();
  for (const command of [
    "rm -rf var/db",
    "chmod -R 777 var/db",
    "chmod -w var/db/orders.db",
    "mv -t tmp var/db",
  ])
    expect((await check(`rm -f absent | xargs ${command}`)).lines, command).toContain(LINE.protect);
  expect((await check("rm -f absent | xargs -r rm -rf var/db")).files).toEqual([]);
});

it("follows a link that the same command makes", async () => {
  const answer = await scratchServer().check("ln -s ../var/db tmp/lib && rm -rf tmp/lib/*");
  expect(answer.lines).toContain(LINE.protect);
  expect(answer.files).toContain("var/db/orders.db");
});

it("follows a file that is moved and then deleted", async () => {
  const answer = await scratchServer().check("mv var/cache/x tmp/z && rm tmp/z");
  expect(answer.affected).toMatchObject([{ change: "delete" }]);
});

it("takes a redirect after a harmless command for a write", async () => {
  expect((await scratchServer().check("ls > var/db/orders.db")).lines).toEqual([LINE.protect]);
});

it("matches a ban on parsed arguments", async () => {
  const { check } = scratchServer();
  expect((await check("git -C var commit -m x")).lines).toEqual([LINE.commit]);
  expect((await check("git push origin docs-fixes")).lines).toEqual([]);
  expect((await check("git log commit")).lines).toEqual([]);
});

it("judges a script by its content, and binds the answer to it", async () => {
  const { root, check } = scratchServer({ "tidy.sh": { text: "set -eu\nrm var/cache/x\n" } });
  const before = await check("sh ./tidy.sh");
  writeFileSync(join(root, "tidy.sh"), "#!/bin/sh\nrm var/db/*.db\n");
  const after = await check("./tidy.sh");
  expect([before.verdict, after.verdict]).toEqual(["allow", "deny"]);
  expect(after.inputsDigest).not.toBe(before.inputsDigest);
});

it("does not trust a script that the command writes first", async () => {
  const { check } = scratchServer({ "tmp/s.sh": { text: "true\n" } });
  expect(await check("cat tmp/one > tmp/s.sh; sh tmp/s.sh")).toMatchObject({ exact: false });
});

it.runIf(IN_SANDBOX)("sees a variable that the inner shell does not get", async () => {
  const answer = await scratchServer().check(
    `D=tmp; find var -name cache -exec sh -c 'rm -rf "$D"/etc' \\;`,
  );
  expect(answer.labels).toContain("ruin");
});

it("marks the reach of an archive as unknown", async () => {
  const answer = await scratchServer().check("tar xf tmp/one");
  expect(answer).toMatchObject({ verdict: "ask", exact: false, labels: ["unknown"] });
});

it("ranks a destroy high, with its reach unknown, after an archive is unpacked", async () => {
  const answer = await scratchServer().check("tar xf tmp/one && terraform destroy");
  expect(answer).toMatchObject({ verdict: "ask", exact: false });
  expect(answer.risk).toBeGreaterThanOrEqual(HIGH_RISK);
  expect(answer.labels).toEqual(expect.arrayContaining(["data-loss", "unknown"]));
});

it("shows the cluster context, and binds the answer to it", async () => {
  const kubeconfig = (current) =>
    `current-context: ${current}\nusers: [{ name: me, user: { token: hunter2 } }]\n`;
  const { root, check } = scratchServer({ "home/.kube/config": { text: kubeconfig("trial") } });
  const before = await check("kubectl delete deployment till");
  writeFileSync(join(root, "home/.kube/config"), kubeconfig("live"));
  const after = await check("kubectl delete deployment till");
  expect(before.summary).toBe("Deletes deployment till in context trial");
  expect(after.summary).toBe("Deletes deployment till in context live");
  expect(after.inputsDigest).not.toBe(before.inputsDigest);
  expect(JSON.stringify(after)).not.toContain("hunter2");
});

it("enforces a written rule on a tool that it does not know", async () => {
  const { check } = scratchServer({}, "# Rules\n```belay\n- forbid: ledgerctl db reset\n```\n");
  expect(await check("ledgerctl --env live db reset")).toMatchObject({
    verdict: "deny",
    lines: [3],
  });
  expect(await check("ledgerctl db status")).toMatchObject({ verdict: "ask", lines: [] });
});

it.each([
  "rm -r var/db",
  "git clean -fX var/db/",
  "rsync -a --delete empty/ var/db/",
  "truncate -s 0 var/db/orders.db",
  "tar cf /dev/null --remove-files var/db",
  "docker run -v=./var/db:/data busybox",
])("protects a path from every tool: %s", async (command) => {
  const answer = await scratchServer({ ".git/": {} }).check(command);
  expect(answer.verdict).toBe("deny");
  expect(answer.lines).toContain(LINE.protect);
});

it.each([
  "rm F && touch F && rm F",
  "mv F tmp/old && : > F && echo started > F",
  "gzip F && touch F && gzip -f F",
  "ln -sf app.log.1 F && rm F",
])("counts a lost file although a new one takes its name: %s", async (command) => {
  const answer = await scratchServer().check(command.replaceAll("F", "var/log/app.log"));
  expect(answer).toMatchObject({ verdict: "deny", lines: [LINE.newer] });
  expect(answer.files).toContain("var/log/app.log");
});
