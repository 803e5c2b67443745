// Of the files in KUBECONFIG, the first that has a current context decides it. So one small file in
// front of the user's own pins it for kubectl, Helm and any script, and holds no credentials.
import { randomUUID } from "node:crypto";
import { mkdir, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BelayError, sha256 } from "@/lib/base";
import { type HostFacts, kubeconfigFiles, quote } from "@/lib/engine/shell";

function pinText(context: string): string {
  return JSON.stringify({ apiVersion: "v1", kind: "Config", "current-context": context });
}

export function pinFolder(dataDir: string): string {
  return join(dataDir, "kubernetes");
}

/** The environment of a command on this machine, with the context pinned. */
export async function pinHere(
  context: string,
  env: Record<string, string>,
  dataDir: string,
): Promise<Record<string, string>> {
  if (dataDir.includes(":")) {
    const why = `No Kubernetes context can be pinned while the data folder ${dataDir} has a colon in its path. Move it.`;
    throw new BelayError("unavailable", why);
  }
  const folder = pinFolder(dataDir);
  const file = join(folder, sha256(context).slice(0, 16));
  await mkdir(folder, { recursive: true, mode: 0o700 });
  // Read-only and made anew, since `kubectl config use-context` would write to it.
  // It is never missing meanwhile: a kubectl that starts then would skip it, and lose the pin.
  const draft = `${file}.${randomUUID()}`;
  await writeFile(draft, pinText(context), { mode: 0o400 });
  await rename(draft, file);
  return { ...env, KUBECONFIG: `${file}:${kubeconfigFiles(env)}` };
}

/** For work that cannot see the data folder, such as a rehearsal. The pin is a temporary file meanwhile. */
export async function whilePinned<Result>(
  context: string | null,
  env: HostFacts["env"],
  work: (env: HostFacts["env"]) => Promise<Result>,
): Promise<Result> {
  if (!context) return work(env);
  const folder = await mkdtemp(join(tmpdir(), "belay-pin-"));
  try {
    const file = join(folder, "context");
    await writeFile(file, pinText(context), { mode: 0o400 });
    return await work({ ...env, KUBECONFIG: `${file}:${kubeconfigFiles(env)}` });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Bash that does the same on another machine. kubectl skips a missing file, so /tmp is the second choice. */
export function pinRemotely(context: string): string {
  return `belay_pin=$(mktemp -p ~/.kube .belay-XXXXXX 2>/dev/null || mktemp -t .belay-XXXXXX) &&
  trap 'rm -f -- "$belay_pin"' EXIT && [[ $belay_pin != *:* ]] &&
  printf %s ${quote(pinText(context))} >"$belay_pin" && chmod 400 "$belay_pin" ||
  { echo "no file could be made there to pin its Kubernetes context" >&2; exit 1; }
export KUBECONFIG="$belay_pin:\${KUBECONFIG:-$HOME/.kube/config}"
unset HELM_KUBECONTEXT HELM_KUBEAPISERVER`;
}
