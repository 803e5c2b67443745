// A script can reach any cluster or cloud that the machine's settings point to. So an approval of
// what Belay cannot see through is bound to all of them.
import { sha256 } from "@/lib/base";
import { Disk, followCommand, type HostFacts } from "@/lib/engine/shell";
import type { Assessment } from "./assessment";

/** One change for each tool. These are only followed, which makes each look up where it would act. */
const SAMPLE_CHANGES = `kubectl scale deployment x --replicas=1
docker start x
git commit
aws ec2 start-instances
gcloud compute instances start x
az vm start
terraform apply`;

interface Place {
  cwd: string;
  facts(): HostFacts | Promise<HostFacts>;
  kubeContext?: string;
}

/** A digest of the contexts, branch, profiles and workspace, if they can matter to the command. */
export async function digestSurroundings(
  { exact, labels, readOnly, verdict }: Assessment,
  { cwd, facts, kubeContext }: Place,
): Promise<string | undefined> {
  const mayReachOut = !exact || labels.includes("network");
  if (readOnly || verdict === "deny" || !mayReachOut) return undefined;
  const disk = new Disk(await facts());
  const { inputs } = await followCommand(SAMPLE_CHANGES, cwd, disk, { kubeContext });
  return sha256(JSON.stringify([...inputs]));
}
