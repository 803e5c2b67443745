// The one place that tells this machine from another.
import { type } from "node:os";
import type { Host } from "@/lib/db/generated/client";
import type { HostFacts } from "@/lib/shell/facts";
import { type CpuTimes, readCpuTimes } from "./cpu";
import { commandEnvironment } from "./environment";
import { execute } from "./execute";
import { localFacts } from "./local-facts";
import { executeRemotely } from "./ssh/execute";
import { sshFacts } from "./ssh/facts";
import { readRemoteCpuTimes, readRemoteUse } from "./ssh/load";
import type { Execution, ExecutionRequest, LostExecution } from "./types";
import { readUse, type Use } from "./use";

export type Place = Pick<Host, "kind" | "cwd" | "maySudo" | "address" | "hostKey">;

/** All but `execute` throw when the machine cannot be reached. */
export interface Machine {
  system: string;
  facts(): Promise<HostFacts>;
  use(): Promise<Use>;
  cpuTimes(): Promise<CpuTimes>;
  execute(request: Omit<ExecutionRequest, "host" | "dataDir">): Promise<Execution | LostExecution>;
}

export function machineOf(host: Place, { dataDir }: { dataDir: string }): Machine {
  const { cwd, maySudo } = host;
  if (host.kind !== "ssh") {
    return {
      system: type(),
      facts: async () => localFacts(commandEnvironment(host), { sudo: maySudo }),
      use: () => readUse(cwd),
      cpuTimes: readCpuTimes,
      execute: (request) => execute({ ...request, host, dataDir }),
    };
  }
  const target = { address: host.address ?? "", hostKey: host.hostKey ?? "", dataDir };
  return {
    system: "Linux",
    facts: () => sshFacts(target, cwd, maySudo),
    use: () => readRemoteUse(target, cwd),
    cpuTimes: () => readRemoteCpuTimes(target),
    execute: (request) => executeRemotely(target, { ...request, host, dataDir }),
  };
}
