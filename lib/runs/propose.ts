import type { Config } from "@/lib/context";
import { type Author, recordEvent } from "@/lib/db/events";
import type { Run, Step } from "@/lib/db/generated/client";
import type { Tx } from "@/lib/db/store";
import { maskCommand } from "@/lib/secrets/mask";
import { seal, unseal } from "@/lib/secrets/seal";
import { toSearchText } from "./search-text";
import { updateOpenRun } from "./transitions";

interface Proposal {
  position: number;
  command: string;
  reason: string | null;
  citedRules: string[];
  by: Author;
}

/** Adds a command to a run. What is stored in the clear is masked. */
export async function proposeStep(
  tx: Tx,
  config: Config,
  run: Pick<Run, "id" | "searchText">,
  { position, command: original, reason, citedRules, by }: Proposal,
): Promise<void> {
  const command = maskCommand(original).masked;
  const sealedCommand = command === original ? null : seal(original, config.secret);
  const data = { command, reason, citedRules };
  await updateOpenRun(tx, run.id, { searchText: `${run.searchText}\n${toSearchText(command)}` });
  const step = await tx.step.create({
    data: { ...data, runId: run.id, position, status: "proposed", sealedCommand },
  });
  await recordEvent(tx, { type: "step.proposed", data, runId: run.id, stepId: step.id, by });
}

/** For the guard and the executor only. */
export function originalCommand(
  config: Config,
  step: Pick<Step, "command" | "sealedCommand">,
): string {
  return step.sealedCommand === null ? step.command : unseal(step.sealedCommand, config.secret);
}
