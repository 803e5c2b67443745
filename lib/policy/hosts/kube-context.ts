import { z } from "zod";
import { BelayError, formatList, orBlank, parseInput, typedText } from "@/lib/base";
import { kubeconfigFiles } from "@/lib/engine/shell";
import type { Config } from "@/lib/platform/context";
import type { Host } from "@/lib/platform/db";
import { machineOf, openKubectl, type Place } from "@/lib/platform/machines";

const CONTEXTS_NAMED = 10;

const contextInput = z.object({
  kubeContext: orBlank(
    typedText("The Kubernetes context", 253).regex(
      /^\P{C}*$/u,
      "The Kubernetes context is one line of visible characters.",
    ),
  ).optional(),
});

/** The context to save, checked against the host's kubeconfig. The cluster is not contacted. */
export async function checkKubeContext(
  config: Config,
  place: Place,
  input: unknown,
  stored?: Host,
): Promise<string | null> {
  const { kubeContext = stored?.kubeContext ?? null } = parseInput(contextInput, input);
  if (kubeContext === null) return null;
  if (place.kind === "practice") {
    throw new BelayError("invalid", "The practice host uses no cluster. Add this machine instead.");
  }
  // Unchanged settings are not checked, so that an admin can still edit a host that is down.
  if (kubeContext === stored?.kubeContext && place.address === stored.address) return kubeContext;

  const facts = await machineOf(place, config).facts();
  const kubectl = openKubectl(facts, place.cwd, kubeContext);
  const { output, error } = await kubectl(["config", "get-contexts", "--output=name"]);
  if (error) {
    const why = `The host's Kubernetes contexts cannot be listed: ${error}. Fix that, or leave the context blank.`;
    throw new BelayError("invalid", why);
  }
  const names = output.split("\n").filter(Boolean);
  if (names.includes(kubeContext)) return kubeContext;
  const more = names.length > CONTEXTS_NAMED ? ["more"] : [];
  const known = formatList([...names.slice(0, CONTEXTS_NAMED), ...more]) || "none";
  throw new BelayError(
    "invalid",
    `The host's kubeconfig, ${kubeconfigFiles(facts.env)}, has no context ${kubeContext}. It has ${known}.`,
  );
}
