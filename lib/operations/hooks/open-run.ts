import { maskCommand } from "@/lib/engine/secrets";
import { originOf, proposeStep, requireRoom } from "@/lib/operations/runs";
import type { Config } from "@/lib/platform/context";
import { recordEvent, type Requester, type Tx } from "@/lib/platform/db";
import { getExternalHost } from "@/lib/policy/hosts";
import type { FromCluster, HookRequest } from "./call";

const TITLE_CHARACTERS = 500;

/** Stores an agent's command as a run of one step. Returns the run's id. */
export async function openExternalRun(
  tx: Tx,
  config: Config,
  by: Requester,
  { client, machine, cwd, command, assessment }: HookRequest,
  openKey: string,
  from?: FromCluster,
): Promise<number> {
  // What the rules settle ends at once, so a full queue does not stop an agent's reads.
  if (assessment.verdict === "ask")
    await requireRoom(tx, by, { isHook: true, sentBy: from?.sentBy });
  const title = titleOf(maskCommand(command).masked);
  const run = await tx.run.create({
    data: {
      kind: "external",
      title,
      hostId: from?.hostId ?? (await getExternalHost(tx)).id,
      sentBy: from?.sentBy,
      ...originOf(by),
      status: "working",
      searchText: "",
      job: { create: {} },
      hookCall: { create: { client, machine, cwd, openKey } },
    },
  });
  await recordEvent(tx, {
    type: "run.started",
    data: { title, sentBy: from?.sentBy },
    runId: run.id,
    by,
  });
  await proposeStep(tx, config, run, { position: 1, command, reason: null, citedRules: [], by });
  return run.id;
}

export function titleOf(masked: string): string {
  return masked.slice(0, TITLE_CHARACTERS).replace(/\p{Surrogate}/gu, "");
}
