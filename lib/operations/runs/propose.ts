import { maskCommand, seal } from "@/lib/engine/secrets";
import type { Config } from "@/lib/platform/context";
import { type Agenda, type Author, recordEvent, type Run, type Tx } from "@/lib/platform/db";
import { toSearchText } from "./search-text";
import { updateOpenRun } from "./transitions";

interface Proposal {
  position: number;
  command: string;
  reason: string | null;
  citedRules: string[];
  agenda?: Agenda;
  replacesId?: number;
  by: Author;
}

/** Adds a command to a run, and returns its step's id. It is stored masked, with the original encrypted if that differs. */
export async function proposeStep(
  tx: Tx,
  config: Config,
  run: Pick<Run, "id" | "searchText">,
  { position, command: original, reason, citedRules, agenda, replacesId, by }: Proposal,
): Promise<number> {
  const command = maskCommand(original).masked;
  const sealedCommand = command === original ? null : seal(original, config.secret);
  const data = { command, reason, citedRules };
  await updateOpenRun(tx, run.id, { searchText: `${run.searchText}\n${toSearchText(command)}` });
  const step = await tx.step.create({
    data: {
      ...data,
      runId: run.id,
      position,
      status: "proposed",
      sealedCommand,
      agenda,
      replacesId,
    },
  });
  await recordEvent(tx, { type: "step.proposed", data, runId: run.id, stepId: step.id, by });
  return step.id;
}
