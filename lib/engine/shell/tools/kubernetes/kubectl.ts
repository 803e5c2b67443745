import { emit, type Call, type Status } from "../../context";
import type { Harm } from "../../effects";
import type { Arguments } from "../../options";
import { isOn, named } from "../choices";
import { copy } from "../containers/inside";
import { runElsewhere, type Elsewhere } from "../elsewhere";
import {
  acts,
  cannotFollow,
  OPAQUE,
  REPORTS,
  runSpec,
  type Behaviour,
  type Family,
  type Spec,
} from "../spec";
import { clusterOf, inCluster, noteCluster, noteClusterSwitch } from "./cluster";
import { underKuberc } from "./kuberc";
import { changedBy, emptiedBy, shownBy } from "./objects";
import { OPERATORS } from "./operators";

const SELECTS = "-l|--selector --field-selector -o|--output --template -k|--kustomize";
const MANIFESTS = { "-f|--filename": "content" } as const;
const LOCAL = { network: false };

function changes(verb: string, harm?: Harm, more: Spec = {}): Spec {
  return {
    ...acts(verb, "object", harm),
    values:
      `${SELECTS} -p|--patch --type --replicas --current-replicas --timeout --grace-period --image ` +
      "-c|--container --to-revision --min --max --cpu-percent --port --target-port --name " +
      "--from --from-literal --from-file --limits --requests --field-manager --pod-selector",
    switches:
      "--dry-run --all --force --overwrite --wait --now --server-side -R|--recursive " +
      "--ignore-not-found --ignore-daemonsets --delete-emptydir-data",
    roles: MANIFESTS,
    refine: async (args, does, call) => {
      const isDry = isOn(args, "--dry-run") && !args.has("--raw", "--edit");
      // A dry run prints the object as the cluster holds it.
      if (isDry)
        return {
          act: null,
          ...(args.has("-o") && shownBy(args)),
          opaque: args.has("--from-file", "--from-env-file"),
        };
      const action = emptiedBy(args);
      return { ...action, ...(await changedBy(args, { ...does, ...action }, call)) };
    },
    ...more,
  };
}

function onNodes(verb: string, harm?: Harm): Spec {
  const own = { ...acts(verb, "node", harm), targets: harm ? named("namespace", []) : [] };
  return changes(verb, harm, {
    refine: (args): Behaviour => {
      if (isOn(args, "--dry-run")) return { act: null };
      const evicts = args.operands.some((it) => it.endsWith(":NoExecute"));
      return evicts
        ? { ...acts("Evicts the pods of", "node", "outage"), targets: named("namespace", []) }
        : own;
    },
  });
}

const NODES = {
  "cordon|uncordon|taint": onNodes("Changes the scheduling of"),
  drain: onNodes("Drains", "outage"),
};
const REPLACES = acts("Deletes or replaces", "object", "data-loss");

const KUBECTL: Spec = {
  network: true,
  shortEquals: true,
  switches:
    "-A|--all-namespaces --match-server-version --disable-compression --insecure-skip-tls-verify --warnings-as-errors -h|--help",
  values:
    "-n|--namespace --context --kubeconfig --request-timeout --as --as-group --as-uid --token -v|--v|--loglevel",
  roles: {
    "-s|--server --cluster --user --cache-dir --profile --profile-output --log-file --log-dir --kuberc":
      "opaque",
  },
  refine: async (args, does, call) => ({
    ...(await inCluster(args, does, call)),
    ...(Number(args.last("-v")) > 7 && { secret: "whole requests and answers" }),
  }),
  commands: {
    get: {
      values: `${SELECTS} --raw --sort-by -L|--label-columns`,
      roles: MANIFESTS,
      refine: shownBy,
    },
    describe: {
      values: SELECTS,
      // It prints the tokens of service accounts in full.
      refine: ({ operands }) =>
        operands.some((it) => /(^|,)secrets?\b/i.test(it)) ? { secret: "Kubernetes secrets" } : {},
    },
    logs: { values: "-c|--container -l|--selector" },
    wait: { values: `${SELECTS} --for --timeout`, refine: shownBy },
    "top|events|explain|version|api-resources|api-versions|status|projects|help": {
      values: SELECTS,
    },
    kustomize: {
      flags: "",
      // It prints the secrets that it makes from files.
      operands: ["tree"],
      otherwise: ".",
      roles: { "-o|--output": "overwrite" },
      refine: ({ operands }) => ({ opaque: operands.some((it) => /:|\.(com|org|io)\//.test(it)) }),
    },
    plugin: { commands: { list: LOCAL } },
    "options|completion": LOCAL,
    diff: { values: SELECTS, roles: MANIFESTS, answers: true },
    "cluster-info": {
      commands: {
        dump: { secret: "the cluster's state", roles: { "--output-directory": "opaque" } },
      },
    },
    whoami: { when: { "-t|--show-token": { secret: "the login token" } } },
    project: {
      sets: { verb: "Switches to", resource: "project" },
      also: async (call) => (call.args.at(-1) === "project" ? undefined : noteClusterSwitch(call)),
    },
    auth: {
      commands: { "can-i|whoami": { answers: true }, reconcile: changes("Changes", "lockout") },
    },
    config: {
      ...LOCAL,
      commands: {
        "current-context|get-contexts|get-clusters|get-users": REPORTS,
        view: { when: { "--raw --flatten": { secret: "the cluster's credentials" } } },
        "use-context|use|set-context|rename-context": {
          ...acts("Switches or changes", "cluster context"),
          also: async (call) => noteClusterSwitch(call),
        },
        "delete-context|delete-cluster|delete-user|unset": acts(
          "Deletes",
          "cluster login",
          "lockout",
        ),
      },
    },
    rollout: {
      commands: {
        "status|history": { values: SELECTS, refine: shownBy },
        restart: changes("Restarts"),
        "undo|pause|resume|latest": changes("Changes the rollout of"),
      },
    },
    "apply|replace": changes("Applies", undefined, { when: { "--prune --force": REPLACES } }),
    "expose|autoscale": changes("Creates"),
    create: changes("Creates", undefined, {
      also: async (call, { operands }) => {
        if (operands[0] === "token") emit(call, { kind: "secret", what: "a new login token" });
        return undefined;
      },
    }),
    "patch|label|annotate": changes("Changes"),
    scale: changes("Changes", undefined, acts("Scales", "object", undefined, ["scale"])),
    set: {
      commands: {
        "image|resources|serviceaccount|selector": changes("Changes"),
        env: changes("Changes", undefined, {
          when: { "--list --resolve": { secret: "a workload's environment" } },
        }),
      },
    },
    delete: changes("Deletes", "data-loss"),
    ...NODES,
    certificate: { commands: { "approve|deny": acts("Decides on", "certificate request") } },
    adm: {
      commands: {
        ...NODES,
        "top|node-logs": REPORTS,
        policy: { commands: { "who-can": REPORTS } },
        // With no argument, it lists the updates.
        upgrade: { flags: "--include-not-recommended", operands: ["opaque"] },
        prune: acts("Prunes", "objects", "data-loss"),
      },
    },
    exec: {
      flags: "-i|--stdin -t|--tty -q|--quiet",
      values: "-c|--container --pod-running-timeout",
      also: inPod,
    },
    rsh: { flags: "-t|--tty -T|--no-tty", values: "-c|--container", ordered: true, also: inPod },
    "debug|run": {
      ...OPAQUE,
      values: "--image -c|--container --target --restart",
      also: async (call, args) => {
        if (call.args.includes("--")) return inPod(call, args);
        // The image's own program is then handed the input, and that is often a shell.
        if (args.has("-i", "--stdin")) await call.stdin.claim()();
        return undefined;
      },
    },
    cp: {
      values: "-c|--container --retries",
      also: (call, args) => copy(call, args.operands, (pod) => podOf(call, args, pod)),
    },
  },
};

export const KUBERNETES: Family = {
  kubectl: (call) => underKuberc(call, (whole) => runSpec(KUBECTL, whole)),
  oc: KUBECTL,
  ...OPERATORS,
};

async function inPod(call: Call, args: Arguments): Promise<Status | undefined> {
  const [pod, ...command] = args.operands;
  if (pod === undefined) return cannotFollow(call);
  return runElsewhere(call, command, await podOf(call, args, pod));
}

async function podOf(call: Call, args: Arguments, pod: string): Promise<Elsewhere> {
  await noteCluster(call, args, {});
  const { label, namespaces } = await clusterOf(call, args);
  // `cp` may write the pod as namespace/name.
  const prefix =
    call.args.includes("cp") && pod.includes("/") ? named("namespace", pod.split("/", 1)) : [];
  const containers = args.has("-c") ? named("container", args.all("-c")) : [];
  return { where: `in pod ${pod} of ${label}`, targets: [...prefix, ...namespaces, ...containers] };
}
