import { tmpdir } from "node:os";
import { messageOf } from "@/lib/base";
import type { Host } from "@/lib/platform/db";
import { type FenceSupport, fenceSupportHere, machineOf, rehearse } from "@/lib/platform/machines";
import type { Diagnosis } from "@/lib/platform/models";

/** Tries both the fence and a rehearsal on this machine. Belay works without either. */
export async function diagnoseFence(): Promise<Diagnosis[]> {
  return [describeSupport("Fence", await fenceSupportHere()), await diagnoseRehearsal()];
}

export async function diagnoseRemoteFence(host: Host, dataDir: string): Promise<Diagnosis> {
  const name = `Fence on ${host.name}`;
  return machineOf(host, { dataDir })
    .fenceSupport()
    .then(
      (support) => describeSupport(name, support),
      (error: unknown) => ({ name, ok: false, optional: true, detail: messageOf(error) }),
    );
}

function describeSupport(name: string, { obstacle }: FenceSupport): Diagnosis {
  if (!obstacle) return { name, ok: true, detail: "Commands see protected paths read-only." };
  const detail = `${obstacle.why} Commands run unfenced.`;
  return { name, ok: false, optional: true, detail, remedy: obstacle.remedy };
}

async function diagnoseRehearsal(): Promise<Diagnosis> {
  const name = "Rehearsal";
  const rehearsal = await rehearse({
    command: "true",
    cwd: tmpdir(),
    env: process.env,
    hidden: [],
  });
  rehearsal.close();
  const [gap] = rehearsal.observation.gaps;
  if (!gap) return { name, ok: true, detail: "A program that Belay cannot read is tried first." };
  return {
    ...{ name, ok: false, optional: true },
    detail: `${gap} So every program that Belay cannot read waits for a person.`,
    remedy: "It needs the fence, Linux 6.6 or later, bubblewrap 0.11 or later, and strace.",
  };
}
