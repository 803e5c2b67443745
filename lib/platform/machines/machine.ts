// The one place that tells this machine from another.
import { hostname, type } from "node:os";
import { BelayError } from "@/lib/base";
import type { HostFacts } from "@/lib/engine/shell";
import type { Host } from "@/lib/platform/db";
import { type CpuTimes, readCpuTimes } from "./cpu";
import { commandEnvironment } from "./environment";
import { execute } from "./execute";
import type { Files } from "./kept/files";
import { localFiles } from "./kept/local-files";
import { localFacts } from "./local-facts";
import { executeRemotely } from "./ssh/execute";
import { sshFacts } from "./ssh/facts";
import { sshFiles } from "./ssh/files";
import { type FenceSupport, fenceSupportHere, probeFence } from "./fence/probe";
import { listRemotely } from "./ssh/listing";
import { readRemoteCpuTimes, readRemoteUse } from "./ssh/load";
import type { Execution, ExecutionRequest, HostSpec, LostExecution } from "./types";
import { readUse, type Use } from "./use";

export type Place = Pick<Host, "kind" | "cwd" | "maySudo" | "address" | "hostKey"> &
  Pick<HostSpec, "kubeContext">;

/** All but `execute` throw when the machine cannot be reached. */
interface Machine {
  system: string;
  files: Files;
  facts(): Promise<HostFacts>;
  fenceSupport(): Promise<FenceSupport>;
  use(): Promise<Use>;
  cpuTimes(): Promise<CpuTimes>;
  execute(request: Omit<ExecutionRequest, "host" | "dataDir">): Promise<Execution | LostExecution>;
}

export type Here = { dataDir: string; distantHome?: string };

/** "This machine" is one machine, however many Belay runs on. */
export function requireInReach({ kind }: Pick<Host, "kind">, { distantHome }: Here): void {
  if (kind !== "local" || !distantHome) return;
  throw new BelayError(
    "unavailable",
    `Local hosts are on the machine ${distantHome}, and this Belay process is on ${hostname()}. ` +
      "Use a process on that machine, or add it as an SSH host.",
  );
}

export function machineOf(host: Place, here: Here): Machine {
  const { dataDir } = here;
  const { cwd, maySudo } = host;
  if (host.kind !== "ssh") {
    const reach = async (): Promise<void> => requireInReach(host, here);
    return {
      system: type(),
      files: localFiles,
      facts: () => reach().then(() => localFacts(commandEnvironment(host), { sudo: maySudo })),
      fenceSupport: () => reach().then(fenceSupportHere),
      use: () => reach().then(() => readUse(cwd)),
      cpuTimes: () => reach().then(() => readCpuTimes()),
      execute: (request) => reach().then(() => execute({ ...request, host, dataDir })),
    };
  }
  const target = { address: host.address ?? "", hostKey: host.hostKey ?? "", dataDir };
  return {
    system: "Linux",
    files: sshFiles(target),
    facts: () => sshFacts(target, cwd, maySudo),
    fenceSupport: () => probeFence(target.address, { list: (it) => listRemotely(target, it) }),
    use: () => readRemoteUse(target, cwd),
    cpuTimes: () => readRemoteCpuTimes(target),
    execute: (request) => executeRemotely(target, { ...request, host, dataDir }),
  };
}
