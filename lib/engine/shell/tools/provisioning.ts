import { unknown, type Call, type Status } from "../context";
import { absolute, contents, locate } from "../files/locate";
import { sweep } from "../files/record";
import { HOLE } from "../holes";
import type { Arguments } from "../options";
import { below } from "../paths";
import { notePreviewable } from "../previewable";
import { dryRun, isOn, named } from "./choices";
import { TERRAFORM_WORKSPACE, within } from "./destinations";
import { runElsewhere } from "./elsewhere";
import {
  acts,
  cannotFollow,
  OPAQUE,
  REPORTS,
  runSpec,
  type Behaviour,
  type Family,
  type Spec,
} from "./spec";
import { noteRewrites, spell } from "./spellings";
import { readTerraformCall } from "./terraform-call";

const TERRAFORM_FILE = /\.(tf|tofu|tfvars|tftest\.hcl|tfmock\.hcl)$/;

/** What these tools reach is in their state, not in the command. */
const ANYTHING: Behaviour = {
  opaque: true,
  network: true,
  targets: (["database", "bucket", "volume", "namespace"] as const).flatMap((kind) =>
    named(kind, []),
  ),
};
const DESTROYS = { ...ANYTHING, ...acts("Destroys managed", "infrastructure", "data-loss") };
const APPLIES = { ...ANYTHING, ...acts("Changes managed", "infrastructure") };
const EDITS_STATE = acts("Rewrites the", "state of", "data-loss");
const STATE = { secret: "the infrastructure's state" };
/** A plan runs the project's own code and providers. */
const PLANS = {
  ...acts("Runs the project's code to plan", "changes", undefined, []),
  names: [],
  network: true,
};

const TERRAFORM: Spec = {
  unbundled: true,
  values: "-var -var-file -target -replace -state -backend-config -lock-timeout",
  commands: {
    "version|validate|graph": REPORTS,
    providers: { commands: { schema: REPORTS } },
    "show|console": STATE,
    output: {
      refine: (args) =>
        args.operands.length > 0 || args.options.some(({ name }) => /json|sensitive/.test(name))
          ? STATE
          : {},
    },
    fmt: {
      ...acts("Reformats", "configuration", undefined, []),
      switches: "-check|--check -recursive -diff -no-color",
      answers: true,
      refine: dryRun("-check"),
      also: format,
    },
    plan: { ...PLANS, roles: { "-out|--out -generate-config-out": "overwrite" } },
    "init|get": {
      ...acts("Installs", "providers and modules", undefined, []),
      network: true,
      when: { "-force-copy -migrate-state": EDITS_STATE },
    },
    apply: {
      ...APPLIES,
      when: { "-destroy|--destroy": DESTROYS },
      also: async (call, args) => {
        if (args.has("-destroy")) spell(call, [call.name, "destroy", ...call.args]);
        return undefined;
      },
    },
    destroy: DESTROYS,
    "import|refresh|untaint": acts("Updates the", "state of"),
    taint: acts("Marks for replacement", "resource"),
    "force-unlock": EDITS_STATE,
    state: {
      commands: {
        list: { network: true },
        "show|pull": STATE,
        "mv|replace-provider": acts("Moves in the", "state"),
        "rm|push": { ...EDITS_STATE, switches: "-dry-run", refine: dryRun("-dry-run") },
      },
    },
    workspace: {
      commands: {
        "list|show": REPORTS,
        "select|new": acts("Switches to", "workspace"),
        delete: acts("Deletes", "workspace", "data-loss"),
      },
    },
  },
};

const PULUMI: Spec = {
  network: true,
  switches: "--non-interactive",
  values: "-s|--stack -C|--cwd --color",
  roles: { "--tracing --profiling --file --save-plan": "opaque" },
  when: { "--show-secrets": { secret: "the stack's secrets" } },
  commands: {
    "version|whoami|about|logs": REPORTS,
    preview: PLANS,
    "up|update": APPLIES,
    "destroy|down|dn": DESTROYS,
    "refresh|import|cancel": acts("Updates the", "stack's state"),
    state: { commands: { "delete|unprotect": EDITS_STATE } },
    config: {
      commands: {
        get: { secret: "the stack's configuration" },
        "set|rm": acts("Changes", "setting"),
      },
    },
    stack: {
      commands: {
        "ls|output|history": REPORTS,
        export: STATE,
        "select|init": acts("Switches to", "stack"),
        "rm|import": EDITS_STATE,
      },
    },
  },
};

const ANSIBLE: Spec = {
  network: true,
  flags: "-b|--become -v|--verbose -o|--one-line -D|--diff -C|--check --list-hosts --version",
  values:
    "-l|--limit -u|--user -f|--forks -T|--timeout -t|--tags --skip-tags --become-user -i|--inventory",
  // A variable can name the program that connects, and a template in it runs on this machine.
  roles: { "-e|--extra-vars": "opaque" },
};

export const PROVISIONING: Family = {
  "terraform tofu": {
    unbundled: true,
    ordered: true,
    flags: "-version|--version|-v -help|--help|-h",
    values: "-chdir",
    also: (call, args) => {
      const scope = call.scope.fork();
      scope.cwd = args.has("-chdir") ? absolute(call, args.last("-chdir") ?? HOLE) : scope.cwd;
      const moved = { ...call, scope };
      const leading = call.args.slice(0, call.args.length - args.operands.length);
      const applied = readTerraformCall(leading, args.operands, call.trace.effects);
      if (applied) notePreviewable(call, applied);
      return within(TERRAFORM_WORKSPACE, moved, () => runSpec(TERRAFORM, moved, args.operands));
    },
  },
  "terragrunt cdk cdktf serverless sls sam": {
    ...OPAQUE,
    refine: ({ operands }) =>
      operands.some((it) => /^(destroy|remove|delete)(-all)?$/.test(it)) ? DESTROYS : {},
  },
  "eksctl kops": {
    network: true,
    switches: "",
    values: "-r|--region -p|--profile --state --name",
    commands: {
      "get|version|info|validate": {
        when: { "--copy": OPAQUE },
        refine: ({ operands }) => (/secret|keypair/.test(operands.join()) ? STATE : {}),
      },
      delete: DESTROYS,
    },
  },
  pulumi: PULUMI,
  vagrant: {
    commands: {
      "status|global-status|version": REPORTS,
      "box|snapshot|plugin": { commands: { list: REPORTS } },
      "up|reload|resume": acts("Starts", "virtual machine"),
      "halt|suspend": acts("Stops", "virtual machine", "outage"),
      destroy: acts("Destroys", "virtual machine", "data-loss"),
    },
  },
  ansible: {
    ...ANSIBLE,
    values: `${ANSIBLE.values} -m|--module-name -a|--args`,
    roles: { "-e|--extra-vars -t|--tree": "opaque" },
    also: adHoc,
  },
  "ansible-playbook": {
    ...ANSIBLE,
    // A task can opt out of --check, so that is no dry run.
    ...OPAQUE,
    when: { "--syntax-check --list-tasks --list-tags --list-hosts --version": { opaque: false } },
    also: checkInventory,
  },
  "ansible-inventory": {
    flags: "--graph -y|--yaml",
    values: "-i|--inventory",
    roles: { "--output": "overwrite" },
    when: { "--list --host --vars": { secret: "the inventory's variables" } },
    also: checkInventory,
  },
  "ansible-config": { flags: "--only-changed --version", commands: { "list|dump": REPORTS } },
  "ansible-doc": { flags: "-l|--list -s|--snippet -j|--json", values: "-t|--type" },
  "ansible-galaxy": {
    commands: {
      list: REPORTS,
      install: acts("Installs", "Ansible content"),
      "role|collection": {
        commands: { list: REPORTS, install: acts("Installs", "Ansible content") },
      },
    },
  },
  "ansible-vault": { commands: { view: { secret: "an Ansible vault" } } },
};

/** Only Terraform knows which of its files are not in form yet, so any of them may change. */
async function format(call: Call, args: Arguments): Promise<undefined> {
  if (isOn(args, "-check") || call.args.includes("-write=false")) return;
  for (const word of args.operands.length > 0 ? args.operands : ["."]) {
    const place = await locate(call, word, true);
    if (!place) continue;
    sweep(call, "overwrite", place.path, "some");
    if (place.node?.type !== "folder") continue;
    const names = await call.disk.names(place.path);
    const paths = args.has("-recursive", "--recursive")
      ? (await contents(call, place.path, "change")).map(({ path }) => path)
      : (typeof names === "string" ? [] : names).map((name) => below(place.path, name));
    const formatted = paths.filter(
      (path) => TERRAFORM_FILE.test(path) && !path.includes("/.", place.path.length),
    );
    noteRewrites(
      call,
      formatted.map((path) => ({ change: "overwrite", path })),
    );
  }
}

async function checkInventory(call: Call, args: Arguments): Promise<undefined> {
  const isData = (it: string): boolean =>
    /(\.(ini|ya?ml|toml)|,|(^|\/)(hosts|inventory))$/.test(it);
  if (!args.all("-i").every(isData)) unknown(call, "That inventory may be a program.");
}

async function adHoc(call: Call, args: Arguments): Promise<Status | undefined> {
  await checkInventory(call, args);
  if (args.has("--list-hosts", "--version")) return undefined;
  const moduleName = (args.last("-m") ?? "command").replace("ansible.builtin.", "");
  const text = args.last("-a") ?? "";
  const place = { where: `on ${args.operands[0] ?? HOLE}` };
  const setting = (key: string): string =>
    new RegExp(`(?:^| )(?:${key})=(\\S+)`).exec(text)?.[1] ?? HOLE;
  if (/\{[{%]|\b(chdir|executable)=/.test(text)) cannotFollow(call);
  if (moduleName === "ping") return "either";
  if (/^(command|shell|raw)$/.test(moduleName)) return runElsewhere(call, text, place);
  if (moduleName === "setup" && /^(filter=(?!\S*(env|\*))\S+)$/.test(text)) return "either";
  if (moduleName === "setup") return runElsewhere(call, ["printenv"], place);
  const verb = { started: "start", stopped: "stop", restarted: "restart", reloaded: "reload" }[
    setting("state")
  ];
  if (/^(service|systemd)$/.test(moduleName) && verb)
    return runElsewhere(call, ["systemctl", verb, setting("name")], place);
  if (/^(apt|yum|dnf|package)$/.test(moduleName) && /^(present|latest)$/.test(setting("state")))
    return runElsewhere(call, ["apt-get", "install", setting("name|pkg")], place);
  return cannotFollow(call);
}
