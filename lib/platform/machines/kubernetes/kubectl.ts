import { maskUntrusted } from "@/lib/engine/secrets";
import { type HostFacts, kubeconfigFiles, type ListingResult } from "@/lib/engine/shell";
import { explainComplaint } from "./complaint";

const CALL_MS = 10_000;
const ALL_CALLS_MS = 30_000;
const MAX_BYTES = 16_000_000;
const SECRET_KIND = /\bSecret(List)?\b/;

/** Its `error` is fit to show. Its output is not, until it is masked. */
export type Kubectl = (args: string[], input?: string) => Promise<ListingResult>;

/** Runs kubectl on a host, in one context and without a shell. Its calls share one time limit. */
export function openKubectl(facts: HostFacts, cwd: string, context: string): Kubectl {
  const deadline = Date.now() + ALL_CALLS_MS;
  return async (args, input = "") => {
    const timeoutMs = Math.min(CALL_MS, deadline - Date.now());
    if (timeoutMs <= 0) return { output: "", error: "it ran past the time limit" };
    const mayQuoteSecret = args.some((it) => /secret/i.test(it)) || SECRET_KIND.test(input);
    const { output, error } = await facts.list({
      argv: ["kubectl", ...args, `--context=${context}`],
      cwd,
      input,
      // The default flags of a kuberc could make a dry run ask about other objects.
      env: { KUBECONFIG: kubeconfigFiles(facts.env), KUBERC: "off" },
      timeoutMs,
      maxBytes: MAX_BYTES,
      explain: (complaint) => explainComplaint(complaint, context, mayQuoteSecret),
    });
    if (error === "spawn kubectl ENOENT") return { output, error: "kubectl is not on PATH" };
    return { output, error: error && maskUntrusted(error) };
  };
}
