import type { LoadedRun, LoadedStep } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import type { Signal } from "@/lib/platform/db";
import { machineOf } from "@/lib/platform/machines";
import { nameSource } from "@/lib/team/audit";
import { examineCommand, type Proposed } from "./command-signals";
import { readTranscript } from "./read";
import { textsIn } from "./sources";

interface Weighed {
  /** The signals that this command raises. */
  signals: Signal[];
  /** Why a change that was planned in this context needs a person, whatever the host's mode. */
  doubt?: string;
}

export async function weighCommand(
  { db, config }: Context,
  run: LoadedRun,
  { command, position, status, reason, agenda }: LoadedStep,
  checked: Pick<Proposed, "assessment" | "retry" | "rules">,
): Promise<Weighed> {
  // A command with no reason is a person's, or Belay's own check.
  if (reason === null) return { signals: [] };
  const transcript = await readTranscript(db, run);
  const facts = await machineOf(run.host, config).facts();
  const proposed = { ...checked, command, position, cwd: run.host.cwd, facts };
  // To look for a file that is not there is part of any investigation.
  const isLook = agenda !== null && checked.assessment.readOnly;
  const signals =
    status === "proposed" && !isLook ? await examineCommand(transcript, proposed) : [];

  const [text] = textsIn(transcript);
  const [signal] = [...transcript.earlierSignals, ...transcript.signals, ...signals];
  if (run.incidentId !== null) return { signals, doubt: "it was planned for an incident" };
  if (signal || transcript.refreshes > 0) return { signals, doubt: "the context is in doubt" };
  if (text) return { signals, doubt: `the planner has read ${nameSource(text.source)}` };
  // Pasted text is not always recognised, so any task of several lines may hold some.
  return { signals, doubt: run.title.includes("\n") ? "the task may hold pasted text" : undefined };
}
