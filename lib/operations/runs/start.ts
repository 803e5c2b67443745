import { z } from "zod";
import { separateGoals, separatePaste } from "@/lib/agents/planner";
import { parseInput, rowId, typedText } from "@/lib/base";
import { MASK, maskCommand, maskUntrusted } from "@/lib/engine/secrets";
import type { Config, Context } from "@/lib/platform/context";
import {
  type Author,
  getActiveHost,
  getHost,
  recordEvent,
  type Requester,
  RunKind,
  type Tx,
} from "@/lib/platform/db";
import { MAX_COMMAND_CHARACTERS } from "@/lib/policy/assessment";
import { type Actor, requireRole } from "@/lib/team/auth";
import { proposeStep } from "./propose";
import { originOf, requireRoom } from "./room";
import { toSearchText } from "./search-text";

export const EXPOSED_SECRET =
  "The command holds a secret that cannot be masked where it stands, so it would be stored " +
  "for all to read. Check its quotes, or have it read the secret from a file.";

export const commandInput = typedText("The command", MAX_COMMAND_CHARACTERS)
  .refine(
    (command) => !command.includes(MASK),
    `The command holds ${MASK} where a secret stood. Type the secret in its place.`,
  )
  .refine((command) => !maskCommand(command).exposed, EXPOSED_SECRET);

export const goalInput = typedText("The task", 2000);

export const taskInput = typedText("The task, with what is pasted in it,", 20_000)
  .transform((typed) => separatePaste(typed))
  .refine(({ goal }) => goal !== "", "The task is all pasted text. Add a line on what to do.")
  .pipe(z.object({ goal: goalInput, paste: z.string() }));

const startInput = z.discriminatedUnion(
  "kind",
  [
    z.object({ kind: z.literal(RunKind.task), hostId: rowId, text: taskInput }),
    z.object({ kind: z.literal(RunKind.command), hostId: rowId, text: commandInput }),
  ],
  "A run is either a task or a command.",
);

interface NewRun {
  kind: RunKind;
  hostId: number;
  /** The command, or the task's goal. */
  text: string;
  paste?: string;
  incidentId?: number;
  /** The analysis whose finding the planner is given. */
  analysisId?: number;
  /** The waived or resubmitted step that this command takes over from. */
  replacesId?: number;
  followsId?: number;
  /** For the run of a cluster's Task. */
  task?: { taskUid: string; sentBy: string };
}

/**
 * Stores a task or a typed command for the worker to carry forward. Returns the run's id, or the
 * first one's where unrelated goals became several.
 */
export async function startRun(ctx: Context, actor: Actor, input: unknown): Promise<number> {
  requireRole(actor, "approver");
  return submitRun(ctx, actor, input);
}

/** `startRun` without the role check, for callers that have made their own. */
export async function submitRun(ctx: Context, by: Requester, input: unknown): Promise<number> {
  const request = parseInput(startInput, input);
  return ctx.transact(async (tx) => {
    if (request.kind === "command") return createRun(tx, ctx.config, by, request);
    const { goal, paste } = request.text;
    const ids: number[] = [];
    for (const text of paste ? [goal] : separateGoals(goal))
      ids.push(await createRun(tx, ctx.config, by, { ...request, text, paste }));
    for (const runId of ids.length > 1 ? ids : []) {
      const data = { others: ids.filter((id) => id !== runId) };
      await recordEvent(tx, { type: "run.split", data, runId });
    }
    return Math.min(...ids);
  });
}

export async function createRun(
  tx: Tx,
  config: Config,
  by: Author,
  { kind, hostId, text, paste, incidentId, analysisId, replacesId, followsId, task }: NewRun,
): Promise<number> {
  const title = kind === "task" ? maskUntrusted(text) : maskCommand(text).masked;
  await getHost(tx, hostId);
  await requireRoom(tx, by);
  const run = await tx.run.create({
    data: {
      kind,
      title,
      paste: paste ? maskUntrusted(paste) : null,
      hostId,
      incidentId,
      analysisId,
      followsId,
      ...task,
      ...originOf(by),
      status: "working",
      searchText: kind === "task" ? toSearchText(title) : "",
      job: { create: { dueAt: new Date() } },
    },
  });
  await recordEvent(tx, {
    type: "run.started",
    data: { title, incidentId, followsId, sentBy: task?.sentBy },
    runId: run.id,
    by,
  });
  // Only now that recording has locked out whoever may be retiring it.
  await getActiveHost(tx, hostId);
  if (kind === "command") {
    const typed = { position: 1, command: text, reason: null, citedRules: [], replacesId, by };
    await proposeStep(tx, config, run, typed);
  }
  return run.id;
}
