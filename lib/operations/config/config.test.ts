import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { readTally } from "@/lib/operations/approvals";
import { createSetupLink, invite, redeemLink } from "@/lib/team/auth";
import { addChannel } from "@/lib/team/notifications";
import { refusal, serveApi } from "@/lib/testing/api";
import { openBelay } from "@/lib/testing/belay";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { canServeSsh, REMOTE_FOLDER, startSshd } from "@/lib/testing/sshd";
import { readConfig } from "./read";
import { configJsonSchema } from "./schema";

const SECRETS = {
  SLACK_URL: "https://hooks.example/slack-secret",
  PAGER_URL: "https://pager.example/pager-secret",
  PAGER_SECRET: `whsec_${"A".repeat(43)}=`,
};

function sample() {
  const folder = scratchFolder();
  const rules = join(folder, "AGENTS.md");
  mkdirSync(join(folder, "srv"));
  writeFileSync(rules, "# Rules\n\nBe careful.\n");
  const text = `hosts:
  - name: app-1
    formerly: [old-app]
    kind: local
    folder: ${folder}/srv
    rules: ${rules}
    mode: autonomous
    group: app
    approvers_waive: true
    approvals:
      quorum: 1
      high_risk_quorum: 2
      solo: false
      approvers: [ada@example.com, bo@example.com]
agents:
  rules: ${rules}
  approvals:
    quorum: 2
approver_groups:
  - name: dba
    members: [ada@example.com]
    channel: "#db"
  - name: sre
    sso_group: SRE team
channels:
  - name: "#db"
    kind: slack
    url_env: SLACK_URL
  - name: pager
    kind: webhook
    url_env: PAGER_URL
    secret_env: PAGER_SECRET
alert_rules:
  - labels: alertname="DiskFull"
    task: Free up disk space.
    host: app-1
    query: node_filesystem_avail_bytes
budget:
  overall_cap: 40.5
  plan_estimate: 0.000001
  time_zone: Europe/Berlin
`;
  return { folder, rules, text };
}

async function openConfigurable() {
  const belay = await openBelay({ useModel: false });
  const api = await serveApi(belay.ctx);
  const send = await api.as("admin");
  return {
    ...belay,
    api,
    apply: (text, more = {}) =>
      send("/config", { file: "belay.yaml", text, secrets: SECRETS, ...more }),
    exported: async () => (await send("/config")).body.text,
    events: () => belay.ctx.db.event.count(),
  };
}

test.runIf(canServeSsh())(
  "an export, applied to an empty Belay, is exported the same",
  async () => {
    const { folder, rules, text } = sample();
    const sshd = await startSshd(folder);
    onTestFinished(sshd.stop);
    vi.stubEnv("PATH", sshd.searchPath);
    const remote = `  - {name: web-1, kind: ssh, address: web, fingerprint: "${sshd.fingerprint().trim()}", folder: ~/srv, rules: ${rules}}\n`;
    const first = await openConfigurable();
    expect((await first.apply(text.replace("agents:", `${remote}agents:`))).status).toBe(200);
    await addChannel(first.ctx, first.admin, {
      kind: "slack",
      name: "On call",
      url: SECRETS.SLACK_URL,
    });
    const exported = await first.exported();
    expect(exported).not.toMatch(/-secret|whsec_/);
    const { config } = readConfig("export", exported);
    expect(config).toMatchObject({
      ...readConfig("sample", text).config,
      hosts: [
        { name: "app-1", approvals: { approvers: ["ada@example.com", "bo@example.com"] } },
        { name: "practice" },
        { folder: REMOTE_FOLDER },
      ],
      channels: [
        { url_env: "SLACK_URL" },
        { url_env: "BELAY_CHANNEL_ON_CALL_URL" },
        { secret_env: "PAGER_SECRET" },
      ],
    });

    const second = await openConfigurable();
    const secrets = { ...SECRETS, BELAY_CHANNEL_ON_CALL_URL: SECRETS.SLACK_URL };
    expect((await second.apply(exported, { secrets })).status).toBe(200);
    expect(await second.exported()).toBe(exported);
    expect(
      await second.ctx.db.ruleVersion.count({ where: { host: { kind: { not: "practice" } } } }),
    ).toBe(1);
  },
);

test("applying is on record and repeatable, and a dry run says the same and changes nothing", async () => {
  const { ctx, apply, exported, events } = await openConfigurable();
  const { text } = sample();
  const [before, count] = [await exported(), await events()];
  const dry = await apply(text, { dryRun: true });
  expect([await exported(), await events()]).toEqual([before, count]);
  expect(await apply(text)).toEqual(dry);
  expect(dry.body.changes).toContain("Add the host app-1");
  expect(await ctx.db.event.findMany({ where: { type: "settings.applied" } })).toMatchObject([
    { data: { file: "belay.yaml", viaKey: "admin", changes: dry.body.changes.length } },
  ]);

  const applied = await events();
  for (const secrets of [SECRETS, {}])
    expect((await apply(text, { secrets })).body).toEqual({ changes: [], removals: [], notes: [] });
  expect(await events()).toBe(applied);
  const renamed = text
    .replaceAll("app-1", "app-2")
    .replace("old-app", "old-app, app-1")
    .replace("autonomous", "suggest");
  expect(
    (await apply(renamed, { secrets: { SLACK_URL: "https://hooks.example/new" } })).body.changes,
  ).toEqual([
    "Change the URL of the channel #db",
    "Change the host app-2: name app-1 → app-2; formerly old-app → app-1, old-app; mode autonomous → suggest",
  ]);
});

test("nothing is taken away without prune, and a section that is left out stays", async () => {
  const { ctx, apply, exported } = await openConfigurable();
  const { text } = sample();
  await apply(text);
  const whole = await exported();
  expect((await apply("budget: {overall_cap: 40.5}")).body.changes).toEqual([]);
  expect((await apply(text.slice(0, text.indexOf("    approvals:")))).body.changes).toEqual([]);
  expect(await apply(text.replace("[old-app]", "[]"))).toMatchObject(
    refusal(409, "formerly old-app → none"),
  );
  const empty = "hosts: []\nchannels: []\napprover_groups: []\nalert_rules: []\n";
  expect(await apply(empty)).toMatchObject(
    refusal(409, "Retire the host app-1\nNothing was changed."),
  );
  expect(await apply("hosts: []", { prune: true })).toMatchObject(
    refusal(400, "line 1: app-1 is the host of 1 alert rule"),
  );
  expect(await exported()).toBe(whole);
  expect((await apply(empty, { prune: true })).body.removals).toHaveLength(6);
  expect((await apply(text)).body.changes).toContain("Bring back the host app-1");
  expect([await exported(), await ctx.db.host.count()]).toEqual([whole, 3]);
});

test("people who have not joined hold their places, so that nobody else approves meanwhile", async () => {
  const { ctx, admin, apply, command, pendingApproval } = await openConfigurable();
  await apply(sample().text.replace("autonomous", "supervised"));
  const { id } = await ctx.db.host.findUniqueOrThrow({ where: { name: "app-1" } });
  const approval = await pendingApproval(await command("touch a", id));
  const awaited = async () =>
    (await readTally(ctx.db, approval.id)).awaited.map(({ name }) => name);
  expect(await awaited()).toEqual([]);
  const token = (await invite(ctx, admin, { email: "ada@example.com", role: "approver" }))
    .split("/")
    .at(-1);
  await redeemLink(ctx, { token, name: "Ada", password: "a long password" });
  expect(await awaited()).toEqual(["Ada"]);

  await ctx.db.user.updateMany({ data: { isAwaited: true } });
  expect(await createSetupLink(ctx)).toMatch(/^.join/);
});

test("a bad file changes nothing, and each mistake has its line", async () => {
  const { apply, exported, events, api } = await openConfigurable();
  const { text, rules } = sample();
  const [before, count] = [await exported(), await events()];
  const cases: [string, string, string][] = [
    ["mode: autonomous", "mode: automatic", "line 7: The mode must be"],
    ["    group: app", "    grup: app", 'line 8: "grup" is not a key here. Use name,'],
    ["high_risk_quorum: 2", "high_risk_quorum: 0", "line 12: The quorum must be"],
    ["solo: false", "solo: maybe", "line 13: Write true or false."],
    ["solo: false", "solo: false\n      Solo: true", 'line 14: "Solo" is there twice'],
    [
      "kind: local",
      "kind: local\n    address: web",
      'line 2: "address" does not go with the kind local',
    ],
    [
      `    rules: ${rules}`,
      "    rules: /nowhere.md",
      "line 2: The rule file /nowhere.md does not exist",
    ],
    ["  - name: sre", "  - name: dba", "line 23: dba is there twice"],
    ['    channel: "#db"', "    channel: ops", "line 22: There is no channel ops"],
    ["SLACK_URL", SECRETS.SLACK_URL, "line 28: url_env takes the name of an environment variable"],
    ["PAGER_URL", "UNSET", "line 29: The channel pager is new, so UNSET must be set"],
    ["PAGER_SECRET", "PAGER_URL", "line 29: A signing secret is"],
    ['alertname="DiskFull"', "what?", "line 34: The labels cannot be read"],
    ["host: app-1", "host: app-9", "line 36: No host is named app-9"],
    ["40.5", "40,5", "line 39: The overall cap must be"],
    ["    group: app", "   group: app", "line 8: This is not valid YAML"],
    ["group: app", "group: *none", "line 8: This cannot be read"],
    [text, "# only a remark\n", "holds no section"],
    [text, "hosts: &all [*all]", "line 1: This cannot be read"],
  ];
  for (const [right, wrong, words] of cases) {
    const answer = await apply(text.replace(right, wrong));
    expect.soft(answer).toMatchObject(refusal(400, words));
    expect(JSON.stringify(answer)).not.toContain("-secret");
  }
  const two = await apply(text.replace("40.5", "lots").replace("kind: slack", "kind: irc"));
  expect(two.body.error.message).toMatch(
    /^belay.yaml, line 27: .*\nbelay.yaml, line 39: .*\nNothing was changed.$/,
  );
  expect([await exported(), await events()]).toEqual([before, count]);
  expect(await (await api.as("approver"))("/config")).toMatchObject(refusal(403, "admin"));
});

test.each<[string, (text: string) => string]>([
  ["Windows line ends and a mark", (it) => `\ufeff${it.replaceAll("\n", "\r\n")}`],
  ["tabs", (it) => it.replace(/^( {2})+/gm, (indent) => "\t".repeat(indent.length / 2))],
  ["no-break spaces", (it) => it.replace(/^ +/gm, (indent) => "\u00a0".repeat(indent.length))],
  [
    "other cases",
    (it) =>
      it
        .replace("high_risk_quorum", "highRiskQuorum")
        .replace("url_env", "URL-env")
        .replace("local", "Local"),
  ],
  ["a Markdown fence", (it) => `\`\`\`yaml\n${it}\`\`\`\n`],
  ["yes and no", (it) => it.replace("true", "Yes").replace("false", "off")],
  ["curled quotes", (it) => it.replace("SRE team", "“SRE team”")],
  ["a list without brackets", (it) => it.replace(/\[(.*)\]/g, "$1")],
  [
    "variables as a shell writes them",
    (it) => it.replace("SLACK_URL", "${SLACK_URL}").replace("40.5", "$40.50"),
  ],
  [
    "blank values",
    (it) => it.replace("    group: app", "    group: app\n    kube_context:\n    sudo: ~"),
  ],
  ["anchors", (it) => it.replace("    kind: local", "    <<: {kind: local, mode: suggest}")],
])("a file with %s reads alike", (_, retype) => {
  const { text } = sample();
  expect(retype(text)).not.toBe(text);
  expect(readConfig("typed", retype(text)).config).toEqual(readConfig("clean", text).config);
});

test("the JSON schema gives values their own types, and demands only what has no default", () => {
  const { hosts } = configJsonSchema().properties;
  expect(hosts.items).toMatchObject({
    required: ["name", "kind"],
    additionalProperties: false,
    properties: { sudo: { type: "boolean" }, kind: { enum: ["ssh", "local", "practice"] } },
  });
  expect(hosts.items.properties.approvals.properties.quorum.type).toBe("integer");
});
