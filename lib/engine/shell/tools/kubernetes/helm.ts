import type { Arguments } from "../../options";
import { isOn } from "../choices";
import { acts, REPORTS, type Behaviour, type Family, type Spec } from "../spec";
import { inCluster } from "./cluster";

const RELEASE: Spec = {
  switches:
    "--dry-run -i|--install --wait --atomic --debug --create-namespace --keep-history --no-hooks " +
    "--reuse-values|--reset-then-reuse-values --reset-values --hide-secret --cleanup-on-fail " +
    "--wait-for-jobs --rollback-on-failure",
  values:
    "--set|--set-string|--set-json|--set-literal --version --timeout --repo -o|--output --description",
  roles: { "-f|--values": "content", "--post-renderer --set-file --output-dir": "opaque" },
  when: { "--dependency-update": { opaque: true } },
  refine: release,
};
const UPDATES: Spec = {
  ...RELEASE,
  ...acts("Changes", "release"),
  when: { ...RELEASE.when, "--force|--force-replace": acts("Replaces", "release", "outage") },
};
const DIFFS: Spec = {
  ...RELEASE,
  values: `${RELEASE.values} -C|--context`,
  when: {
    ...RELEASE.when,
    "--show-secrets --show-secrets-decoded": { secret: "a release's values" },
  },
  answers: true,
};
const SETTINGS = { ...acts("Changes", "Helm's local charts"), network: false };

export const HELM: Family = {
  helm: {
    network: true,
    shortEquals: true,
    switches: "--debug -h|--help",
    values: "-n|--namespace --context|--kube-context --kubeconfig --kube-as-user --burst-limit",
    roles: {
      "--kube-apiserver --repository-cache --repository-config --registry-config": "opaque",
    },
    refine: inCluster,
    commands: {
      "list|ls|history|hist|search|show|inspect|version|env|verify|help": REPORTS,
      lint: RELEASE,
      status: {
        values: "-o|--output",
        refine: (args) => (args.has("-o", "--debug") ? { secret: "a release's values" } : {}),
      },
      get: {
        commands: {
          "notes|metadata": REPORTS,
          "values|all|manifest|hooks": { secret: "a release's values" },
        },
      },
      template: RELEASE,
      // The helm-diff plugin, which hides what Secrets hold unless asked.
      diff: { commands: { "upgrade|release|revision|rollback|version": DIFFS } },
      install: { ...RELEASE, ...acts("Installs", "release") },
      rollback: UPDATES,
      upgrade: {
        ...UPDATES,
        refine: (args) => ({ ...release(args), secret: valuesShown(args) }),
      },
      "pull|fetch|package|create|push": { ...SETTINGS, when: { "--untar": { opaque: true } } },
      "uninstall|delete|del|un": { ...RELEASE, ...acts("Uninstalls", "release", "data-loss") },
      test: acts("Runs the tests of", "release"),
      "repo|dependency|dep": {
        commands: { "list|ls": REPORTS, "add|update|up|remove|rm|build": SETTINGS },
      },
      plugin: { commands: { "list|ls": REPORTS } },
    },
  },
};

function release(args: Arguments): Behaviour {
  return isOn(args, "--dry-run") ? { act: null } : { names: args.operands.slice(0, 1) };
}

/** A dry run prints its manifests, and an upgrade that is given no values takes the release's. */
function valuesShown(args: Arguments): string | undefined {
  const reuses = args.has("--reuse-values") || !args.has("-f", "--set", "--reset-values");
  const isHidden = isOn(args, "--hide-secret") && !args.has("--debug");
  return isOn(args, "--dry-run") && reuses && !isHidden ? "a release's values" : undefined;
}
