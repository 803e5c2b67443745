import { isOn } from "../choices";
import { acts, REPORTS, type Family, type Spec } from "../spec";
import { inCluster } from "./cluster";

const RELEASE: Spec = {
  switches:
    "--dry-run -i|--install --wait --atomic --debug --create-namespace --reuse-values --keep-history",
  values: "--set --set-string --set-json --version --timeout --repo -o|--output --description",
  roles: { "-f|--values": "content", "--post-renderer --set-file --output-dir": "opaque" },
  when: { "--dependency-update": { opaque: true } },
  refine: (args) =>
    isOn(args, "--dry-run") ? { act: null } : { names: args.operands.slice(0, 1) },
};
const SETTINGS = { ...acts("Changes", "Helm's local charts"), network: false };

export const HELM: Family = {
  helm: {
    network: true,
    switches: "--debug -h|--help",
    values: "-n|--namespace --context|--kube-context --kubeconfig --kube-as-user --burst-limit",
    roles: {
      "--kube-apiserver --repository-cache --repository-config --registry-config": "opaque",
    },
    refine: inCluster,
    commands: {
      "list|ls|history|hist|search|show|inspect|version|env|lint|verify|help": REPORTS,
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
      install: { ...RELEASE, ...acts("Installs", "release") },
      "upgrade|rollback": {
        ...RELEASE,
        ...acts("Changes", "release"),
        when: { ...RELEASE.when, "--force": acts("Replaces", "release", "outage") },
      },
      "uninstall|delete|del|un": { ...RELEASE, ...acts("Uninstalls", "release", "data-loss") },
      test: acts("Runs the tests of", "release"),
      "repo|dependency|dep": {
        commands: { "list|ls": REPORTS, "add|update|up|remove|rm|build": SETTINGS },
      },
      plugin: { commands: { "list|ls": REPORTS } },
    },
  },
};
