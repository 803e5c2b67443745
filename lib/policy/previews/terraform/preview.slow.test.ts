import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { listWaiting } from "@/lib/insight/views";
import { approve, reject } from "@/lib/operations/approvals";
import { discardHeldFiles } from "@/lib/operations/worker";
import { startWork } from "@/lib/platform/jobs";
import { localFacts } from "@/lib/platform/machines";
import { addSshHost, saveAgentRules } from "@/lib/policy/hosts";
import { serveApi } from "@/lib/testing/api";
import { openBelay } from "@/lib/testing/belay";
import { block, fingerprints } from "@/lib/testing/guard";
import { agentMachine } from "@/lib/testing/hook";
import {
  BIG_CHANGE,
  createProject,
  NEW_SECRET,
  OLD_SECRET,
  PATH_WITH_TOFU,
} from "@/lib/testing/opentofu";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { canServeSsh, startSshd } from "@/lib/testing/sshd";
import { makePlan } from "./make-plan";

const MAY_PLAN = "- allow_run: tofu plan ...";
const APPLY = "tofu -chdir=infra/prod apply -auto-approve";
const SECRETS = new RegExp(`${OLD_SECRET}|${NEW_SECRET}`);

vi.setConfig({ testTimeout: 60_000 });
beforeEach(() => void vi.stubEnv("PATH", PATH_WITH_TOFU));

async function setUp(statements = MAY_PLAN, mode = "supervised") {
  const belay = await openBelay({ useModel: false });
  const host = await belay.addHost(`\`\`\`belay\n${statements}\n\`\`\`\n`, mode);
  const project = createProject(join(host.cwd, "infra/prod"));
  const chore = startWork(belay.ctx, [discardHeldFiles(belay.ctx)]);
  onTestFinished(() => chore.stop());
  const heldFolder = join(belay.ctx.config.dataDir, "held");

  async function ask(command, hostId = host.id) {
    const id = await belay.command(command, hostId);
    const { assessment } = (await belay.until(id, "waiting")).steps[0];
    expect(assessment.previewFailure).toBeUndefined();
    const rows = assessment.plan.resources.map(({ action, address }) => `${action} ${address}`);
    return {
      id,
      summary: assessment.summary,
      reasons: assessment.reasons,
      ...assessment.plan,
      rows,
    };
  }
  /** Approves, and returns what then became of each resource. */
  async function applied(id) {
    const before = project.resources();
    await belay.approve(id);
    expect((await belay.ended(id)).steps[0]).toMatchObject({ status: "succeeded" });
    return differences(before, project.resources());
  }
  /** Approves, and returns why it was asked again. */
  async function voided(id) {
    await belay.approve(id);
    return (await belay.pendingApproval(id)).why;
  }
  const outcome = async (command) =>
    (await belay.ended(await belay.command(command, host.id))).steps[0];
  const held = () =>
    existsSync(heldFolder) ? readdirSync(heldFolder).map((it) => join(heldFolder, it)) : [];
  return { ...belay, host, project, ask, applied, voided, outcome, held };
}

function differences(before, after) {
  const actionOf = (was, is) => {
    if (!was || !is) return was ? "destroy" : "create";
    if (was.id !== is.id) return "replace";
    return JSON.stringify(was) === JSON.stringify(is) ? undefined : "update";
  };
  const actions = Object.keys({ ...before, ...after }).map((it) => [
    actionOf(before[it], after[it]),
    it,
  ]);
  return actions.flatMap(([action, address]) => (action ? `${action} ${address}` : [])).sort();
}

test("a plan is shown gravest first, changes nothing, and is what then happens", async () => {
  const { ctx, host, project, ask, applied, held, until } = await setUp();
  project.write("terraform.tfvars", BIG_CHANGE);
  const before = fingerprints(host.cwd);
  const plan = await ask("cd infra/prod && tofu apply");

  expect(plan.summary).toBe(
    "Destroys 2, replaces 1, updates 1 and creates 3 resources in infra/prod",
  );
  expect(plan).toMatchObject({ gaps: [], runs: "tofu apply -input=false SAVED_PLAN" });
  expect(plan.rows.slice(0, 3)).toEqual([
    "destroy terraform_data.worker[0]",
    "destroy terraform_data.worker[1]",
    "replace terraform_data.db",
  ]);
  expect(plan.resources[2].attributes.slice(0, 2)).toEqual([
    { name: "triggers_replace.engine", before: '"15"', after: '"16"', forcesReplacement: true },
    { name: "input.login", isHidden: true },
  ]);
  expect(fingerprints(host.cwd)).toEqual(before);
  expect(held().map((it) => statSync(it).mode & 0o777)).toEqual([0o600]);

  expect(await applied(plan.id)).toEqual(plan.rows.toSorted());
  await vi.waitFor(() => expect(held()).toEqual([]));
  expect(JSON.stringify(await until(plan.id, "finished"))).not.toMatch(SECRETS);
  const stored = readdirSync(ctx.config.dataDir, { recursive: true, withFileTypes: true });
  for (const it of stored.filter((entry) => entry.isFile()))
    expect(readFileSync(join(it.parentPath, it.name), "latin1")).not.toMatch(SECRETS);
});

test.each([
  ["tofu -chdir=infra/prod destroy -auto-approve", 4],
  ["tofu -chdir=infra/prod apply -destroy -target 'terraform_data.worker[1]'", 1],
  [`${APPLY} -replace=terraform_data.app 2>&1`, 1],
  [`${APPLY} -var size=large --var 'pages=["it s"]' -parallelism=1`, 2],
  ["cd infra && tofu -chdir=prod apply -var-file=big.tfvars", 7],
  [`TF_VAR_workers=3 ${APPLY}`, 1],
  [`export TF_VAR_workers=1; ${APPLY}`, 1],
  [APPLY, 0],
])("%s does what its plan showed", async (command, count) => {
  const { project, ask, applied } = await setUp();
  project.write("big.tfvars", BIG_CHANGE);
  const plan = await ask(command);
  expect(plan).toMatchObject({
    gaps: [],
    isAll: true,
    runs: expect.stringContaining("SAVED_PLAN"),
  });
  expect(plan.rows).toHaveLength(count);
  expect(await applied(plan.id)).toEqual(plan.rows.toSorted());
});

test("TF_WORKSPACE picks the state that is planned and changed", async () => {
  const permitted = "allow_run: TF_WORKSPACE=blue tofu -chdir=infra/prod plan";
  const { project, ask, applied } = await setUp(`${MAY_PLAN}\n- ${permitted}`);
  expect((await ask(`TF_WORKSPACE=red ${APPLY}`)).gaps[0]).toContain(
    permitted.replace("blue", "red"),
  );
  project.tofu("workspace", "new", "blue");
  project.tofu("workspace", "select", "default");
  const plan = await ask(`TF_WORKSPACE=blue ${APPLY}`);
  expect(plan.summary).toBe("Creates 4 resources in infra/prod, workspace blue");
  expect(await applied(plan.id)).toEqual([]);
  project.tofu("workspace", "select", "blue");
  expect(differences({}, project.resources())).toEqual(plan.rows.toSorted());
});

test("the approved values are applied, after a restart and an edit of the code", async () => {
  const { project, ask, applied, stopWorker, startWorker } = await setUp();
  const setSize = (size) =>
    project.write("override.tf", `resource "terraform_data" "app" { input = "${size}" }`);
  setSize("large");
  const { id } = await ask(APPLY);
  await stopWorker();
  setSize("huge");
  startWorker();
  await applied(id);
  expect(project.resources()["terraform_data.app"].input).toBe("large");
});

test("an ephemeral variable is given again, as no plan stores it", async () => {
  const { project, ask, applied } = await setUp();
  project.write("more.tf", 'variable "pass" { ephemeral = true }');
  const plan = await ask(`${APPLY} -var pass=x -var workers=3`);
  expect(plan.runs).toContain("'-var=pass=…'");
  project.resources = () => ({ count: { id: project.tofu("state", "list") } });
  expect(await applied(plan.id)).toEqual(["replace count"]);
});

test("a plan that has grown, is stale or is gone needs a new approval", async () => {
  const { project, ask, applied, voided, held } = await setUp();
  project.write("terraform.tfvars", 'workers = 1\nsize = "large"');
  const { id } = await ask(APPLY);
  project.write("terraform.tfvars", 'workers = 1\nsize = "huge"');
  expect(await voided(id)).toContain("a variable has changed");
  project.write("terraform.tfvars", "workers = 0");
  expect(await voided(id)).toContain("its plan now also destroys terraform_data.worker[0]");
  project.tofu("taint", "terraform_data.app");
  project.tofu("untaint", "terraform_data.app");
  expect(await voided(id)).toContain("its saved plan is stale");
  rmSync(held()[0]);
  expect(await voided(id)).toContain("its saved plan is gone");
  expect(await applied(id)).toHaveLength(2);
});

test("no command can read a saved plan, and a rejection removes it", async () => {
  const { ctx, admin, project, ask, outcome, held, pendingApproval } = await setUp();
  const { id } = await ask(`${APPLY} -var workers=0`);
  expect(await outcome(`cat ${held()[0]}`)).toMatchObject({ status: "denied" });
  project.write("peek.tf", `output "peek" { value = filebase64("${held()[0]}") }`);
  expect((await ask(APPLY)).gaps[0]).toContain("The plan failed");
  await reject(ctx, admin, { approvalId: (await pendingApproval(id)).id, reason: "No" });
  await vi.waitFor(() => expect(held()).toEqual([]));
});

test("a plan file is shown, and its approval is bound to its bytes", async () => {
  const { project, ask, applied, voided } = await setUp();
  project.tofu("plan", "-out=next.tfplan", "-var=size=large");
  const plan = await ask("tofu -chdir=infra/prod apply next.tfplan");
  expect(plan.summary).toBe("Updates 1 resource in infra/prod");
  project.tofu("plan", "-out=next.tfplan", "-var=size=huge");
  expect(await voided(plan.id)).toContain("the plan in next.tfplan changed");
  expect(await applied(plan.id)).toEqual(plan.rows);

  const rewritten = await ask(
    "cd infra/prod && tofu plan -out=next.tfplan && tofu apply next.tfplan",
  );
  expect(rewritten.counts).toBeUndefined();
  expect(rewritten.gaps[0]).toContain("may write next.tfplan");
});

test("a compound command runs as typed, if its plan does no more than was approved", async () => {
  const { project, ask, applied, voided, held } = await setUp();
  project.write("terraform.tfvars", 'size = "large"\nworkers = 1');
  const plan = await ask(`${APPLY} | tail -n 3`);
  expect(plan.whyAsTyped).toContain("does more than this one call");
  expect(held()).toEqual([]);
  project.write("terraform.tfvars", 'size = "huge"\nworkers = 1');
  expect(await voided(plan.id)).toContain("changes terraform_data.app in another way");
  project.write("terraform.tfvars", 'size = "huge"');
  expect(await applied(plan.id)).toEqual(["update terraform_data.app"]);
});

test("without leave to plan, Terraform is not started, and a plan file is still bound", async () => {
  const { project, ask, voided } = await setUp("- protect_resource: terraform_data.db");
  project.tofu("plan", "-out=next.tfplan");
  const plan = await ask(APPLY);
  expect(plan.counts).toBeUndefined();
  expect(plan.gaps[0]).toContain('"allow_run: tofu plan ..."');
  expect(plan.reasons[0]).toMatchObject({ code: "needs_preview", line: 2 });

  const saved = await ask("tofu -chdir=infra/prod apply next.tfplan");
  expect(saved.counts).toBeUndefined();
  project.tofu("plan", "-out=next.tfplan", "-destroy");
  expect(await voided(saved.id)).toContain("the plan in next.tfplan changed");
});

test.each(["protect_resource: terraform_data.db", "deny: delete infrastructure"])(
  "%s denies a plan that replaces it, and lets others run unasked",
  async (statement) => {
    const { project, outcome } = await setUp(`- ${statement}\n- allow_run: tofu ...`, "autonomous");
    const before = project.resources();
    expect(await outcome(`${APPLY} -var size=large`)).toMatchObject({ status: "succeeded" });
    // Nobody has said yes, so Terraform's own prompt must still stop it.
    expect(await outcome("tofu -chdir=infra/prod apply")).toMatchObject({ status: "failed" });
    const denied = await outcome(`${APPLY} -var engine=16`);
    expect(denied).toMatchObject({ status: "denied", assessment: { reasons: [{ line: 2 }] } });
    expect(differences(before, project.resources())).toEqual(["update terraform_data.app"]);
  },
);

test.each([
  [
    `echo 'engine = "16"' > infra/prod/terraform.tfvars && ${APPLY}`,
    "without what the command does first",
  ],
  [`tofu -chdir=infra/prod init && ${APPLY}`, "without what the command does first"],
  [`TF_CLI_ARGS_apply=-destroy ${APPLY}`, "TF_CLI_ARGS_apply adds arguments"],
  [`${APPLY} -state=other.tfstate`, "does not know what -state does"],
  [`${APPLY} -var "engine=$(date +%s)"`, "only known once it runs"],
  [`env -i ${APPLY}`, "runs through env"],
])("no plan can clear %s of a protection", async (command, gap) => {
  const rules =
    "- protect_resource: terraform_data.db\n- allow_run: tofu ...\n- allow: write infra/";
  const plan = await (await setUp(rules, "autonomous")).ask(command);
  expect(plan.gaps).toEqual([expect.stringContaining(gap)]);
  expect(plan.runs).toBeUndefined();
  expect(plan.reasons).toContainEqual(expect.objectContaining({ code: "needs_preview" }));
});

test("a protected resource is found under a new name, and when it is only forgotten", async () => {
  const { project, outcome } = await setUp(`- protect_resource: terraform_data.db\n${MAY_PLAN}`);
  project.write(
    "main.tf",
    `moved {\n from = terraform_data.db\n to = terraform_data.x\n}\nresource "terraform_data" "x" {}`,
  );
  expect(await outcome(APPLY)).toMatchObject({ status: "denied" });
  project.write(
    "main.tf",
    "removed {\n from = terraform_data.db\n lifecycle { destroy = false }\n}",
  );
  expect((await outcome(APPLY)).assessment.reasons[0].message).toContain(
    "forgets terraform_data.db",
  );
});

test("a provisioner is named and not run, and a failure quotes no value", async () => {
  const { project, ask } = await setUp();
  project.write(
    "more.tf",
    'resource "terraform_data" "job" {\n provisioner "local-exec" { command = "touch ran" }\n}',
  );
  expect((await ask(APPLY)).gaps).toEqual([
    expect.stringContaining("(local-exec) may run for terraform_data.job"),
  ]);
  expect(existsSync(join(project.folder, "ran"))).toBe(false);

  project.write("terraform.tfvars", `phrase = "${NEW_SECRET}" oops`);
  const failed = await ask(APPLY);
  expect(failed.counts).toBeUndefined();
  expect(failed.gaps).toEqual([
    "The plan failed: Missing newline after argument (terraform.tfvars, line 1).",
  ]);
});

test("the project is read-only for a plan", async () => {
  const { host, project, ask } = await setUp(
    "- allow_run: TF_WORKSPACE=green tofu -chdir=infra/prod plan",
  );
  const before = fingerprints(host.cwd);
  // Terraform makes the folder of a workspace that is new.
  expect((await ask(`TF_WORKSPACE=green ${APPLY}`)).gaps[0]).toContain("The plan failed");
  expect(fingerprints(host.cwd)).toEqual(before);
  expect(project.tofu("workspace", "list")).not.toContain("green");
});

test("a plan that takes too long is ended, with all that it started", async () => {
  const { folder, write } = createProject(scratchFolder());
  const facts = localFacts(process.env);
  // Reading a pipe that nobody writes to never ends.
  await facts.list({
    argv: ["mkfifo", "pipe"],
    cwd: folder,
    input: "",
    env: {},
    timeoutMs: 5000,
    maxBytes: 1,
  });
  write("more.tf", 'data "local_file" "pipe" { filename = "pipe" }');
  const call = { by: { program: "tofu" }, leading: [], planning: [], cwd: folder, env: {} };
  const made = await makePlan({ call, folder, facts, walls: [], mayRun: true, limitMs: 2000 });
  expect(made.error).toBe("it took over 2 s");
  const programs = readdirSync("/proc").filter(
    (it) => /^\d+$/.test(it) && existsSync(`/proc/${it}/exe`),
  );
  expect(programs.map((it) => readFileSync(`/proc/${it}/cmdline`, "utf8")).join()).not.toContain(
    "terraform-provider",
  );
});

test.runIf(canServeSsh())(
  "an SSH host is planned there, and runs the command as typed",
  async () => {
    const sshd = await startSshd(scratchFolder());
    onTestFinished(sshd.stop);
    writeFileSync(join(dirname(sshd.file("")), ".bashrc"), `export PATH='${PATH_WITH_TOFU}'\n`);
    vi.stubEnv("PATH", sshd.searchPath);
    const { ctx, admin, host, ask, approve, ended, held } = await setUp();
    const project = createProject(sshd.file("infra/prod"));
    const place = { address: "web", cwd: "~/srv", fingerprint: sshd.fingerprint() };
    const remote = await addSshHost(ctx, admin, {
      ...place,
      name: "web",
      mode: "supervised",
      rulesFile: host.rulesFile,
    });
    const [resources, files] = [project.resources(), fingerprints(project.folder)];

    const plan = await ask(`${APPLY} -var engine=16`, remote.id);
    expect(plan).toMatchObject({ gaps: [], whyAsTyped: expect.stringContaining("SSH") });
    expect([held(), fingerprints(project.folder)]).toEqual([[], files]);
    await approve(plan.id);
    await ended(plan.id);
    expect(differences(resources, project.resources())).toEqual(["replace terraform_data.db"]);
    expect(plan.rows).toEqual(["replace terraform_data.db"]);
  },
);

test("a hook holds a plan against the rules with no server, in the agent's own environment", async () => {
  const rules = block("protect_resource: terraform_data.worker[1]", "allow_run: tofu ...");
  const agent = agentMachine({ rules, env: { PATH: PATH_WITH_TOFU, TF_VAR_workers: "1" } });
  const project = createProject(agent.at("infra/prod"));
  expect((await agent.shell(APPLY)).answer).toMatch(
    /^deny: .*destroys terraform_data.worker\[1\]/s,
  );
  expect(await agent.shell(`${APPLY} -var workers=3`)).toMatchObject({ answer: "pass", status: 0 });
  expect(project.resources()).toHaveProperty(["terraform_data.worker[2]"]);
});

test("a hook's plan reaches the card, and a grown one is asked about again", async () => {
  const { ctx, admin } = await openBelay();
  const rulesFile = join(scratchFolder(), "AGENTS.md");
  writeFileSync(rulesFile, block("allow_run: tofu plan ..."));
  await saveAgentRules(ctx, admin, { rulesFile });
  const api = await serveApi(ctx);
  const env = { PATH: PATH_WITH_TOFU, BELAY_URL: api.url, BELAY_KEY: (await api.as("agent")).key };
  const agent = agentMachine({ env });
  const project = createProject(agent.at("infra/prod"));
  const before = project.resources();
  async function approveWaiting() {
    const [{ step }] = await listWaiting(ctx.db);
    await approve(ctx, admin, {
      approvalId: step.approval.id,
      confirmation: step.assessment.target ?? hostname(),
    });
    return step;
  }

  project.write("terraform.tfvars", "workers = 1");
  await agent.shell(APPLY);
  expect((await approveWaiting()).assessment).toMatchObject({
    summary: "Destroys 1 resource in infra/prod",
    plan: { whyAsTyped: "the agent runs the command itself" },
  });
  project.write("terraform.tfvars", BIG_CHANGE);
  expect((await agent.shell(APPLY)).answer).toMatch(/^deny/);
  const again = await approveWaiting();
  expect(again.approval.why).toContain("now also destroys terraform_data.worker[0]");
  expect(JSON.stringify(again)).not.toMatch(SECRETS);
  expect(await agent.shell(APPLY)).toMatchObject({ status: 0 });
  expect(differences(before, project.resources())).toHaveLength(7);
});
