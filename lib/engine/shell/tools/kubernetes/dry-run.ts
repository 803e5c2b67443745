// Works out how a change to a cluster could be tried. Nothing is run here.
import type { Call } from "../../context";
import { isKnown } from "../../holes";
import type { DryRun } from "../../kubernetes";
import { keyOfCall } from "../../previewable";
import { isHarmlessToExport } from "../../variables";
import type { Behaviour } from "../spec";
import { readWords } from "./dry-run-words";
import { readManifests } from "./manifests";

const UNPINNED = "Belay makes a dry run only on a host that pins a Kubernetes context.";

export async function noteChange(call: Call, { act }: Behaviour): Promise<void> {
  const { pinned, changes } = call.trace.cluster;
  if (call.idle || (pinned === undefined && !(act && call.name === "kubectl"))) return;
  const plan = pinned === undefined ? { skipped: UNPINNED } : await planDryRun(call);
  const { by } = call;
  const key = "dryRun" in plan && by && { call: keyOfCall(by) };
  changes.push({ change: { action: act?.verb ?? "Changes", ...plan, ...key }, by });
}

async function planDryRun(call: Call): Promise<{ dryRun: DryRun } | { skipped: string }> {
  const program = call.by?.program ?? call.name;
  if (program !== "kubectl") return { skipped: `Belay makes no dry run of ${program}.` };
  if (!call.args.every(isKnown))
    return { skipped: "An argument of kubectl is only known once the command runs." };
  // What a kuberc adds is among the arguments by now.
  const isMissed = (name: string): boolean => name !== "KUBERC" && !isHarmlessToExport(name);
  const variable = Object.keys(call.scope.ownEnvironment()).find(isMissed);
  if (variable) return { skipped: `The command sets ${variable}, which a dry run would lack.` };

  const words = readWords(call.args);
  if ("skipped" in words) return words;
  const { sources, ...rest } = words;
  if (sources.length === 0) return { dryRun: { ...rest, input: "" } };

  const isRecursive = /^--recursive(=(t|true|1))?$/i.test(
    rest.flags.findLast((it) => it.startsWith("--recursive")) ?? "",
  );
  const manifests: string[] = [];
  for (const source of sources) {
    if (source.includes("://")) return { skipped: "Belay fetches no manifest from a URL." };
    // kubectl splits a value at its commas, and expands patterns.
    const texts = /[,"*?[]/.test(source) ? [] : await readManifests(call, source, isRecursive);
    if (texts.length === 0 || !texts.every(isKnown)) {
      const where = source === "-" ? "on standard input" : `in ${source}`;
      return { skipped: `Belay cannot read the manifests ${where} before the command runs.` };
    }
    manifests.push(...texts);
  }
  // They go in as input, so that kubectl opens nothing that the guard has not read.
  const input = manifests.map((it) => (manifests.length > 1 ? `---\n${it}\n` : it)).join("");
  return { dryRun: { ...rest, flags: [...rest.flags, "--filename=-"], input } };
}
