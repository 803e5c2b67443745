import { z } from "zod";
import { type Actor, requireRole } from "@/lib/auth/roles";
import type { Config, Context } from "@/lib/context";
import { recordEvent } from "@/lib/db/events";
import { RunKind } from "@/lib/db/generated/enums";
import type { Tx } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";
import { parseInput, rowId, typedText } from "@/lib/input";
import { getHost } from "@/lib/inventory/hosts";
import { MASK, maskCommand, maskText } from "@/lib/secrets/mask";
import { proposeStep } from "./propose";
import { toSearchText } from "./search-text";

const MAX_OPEN_RUNS = 100;
export const MAX_COMMAND_CHARACTERS = 8000;

export const commandInput = typedText("The command", MAX_COMMAND_CHARACTERS)
  .refine(
    (command) => !command.includes(MASK),
    `The command holds ${MASK} where a secret stood. Type the secret in its place.`,
  )
  .refine(
    (command) => !maskCommand(command).exposed,
    "The command holds a secret that cannot be masked where it stands, so it would be stored " +
      "for all to read. Check its quotes, or have it read the secret from a file.",
  );

const startInput = z.discriminatedUnion(
  "kind",
  [
    z.object({ kind: z.literal(RunKind.task), hostId: rowId, text: typedText("The task", 2000) }),
    z.object({ kind: z.literal(RunKind.command), hostId: rowId, text: commandInput }),
  ],
  "A run is either a task or a command.",
);

/** Stores a task or a typed command for the worker to carry forward. Returns the run's id. */
export async function startRun(ctx: Context, actor: Actor, input: unknown): Promise<number> {
  requireRole(actor, "approver");
  const request = parseInput(startInput, input);
  return ctx.transact((tx) => createRun(tx, ctx.config, actor, request));
}

export async function createRun(
  tx: Tx,
  config: Config,
  actor: Actor,
  { kind, hostId, text }: z.output<typeof startInput>,
): Promise<number> {
  const title = kind === "task" ? maskText(text) : maskCommand(text).masked;
  await getHost(tx, hostId);
  if ((await tx.job.count()) >= MAX_OPEN_RUNS) {
    throw new BelayError(
      "conflict",
      `${MAX_OPEN_RUNS} runs are open, which is the limit. Decide or cancel some first.`,
    );
  }
  const run = await tx.run.create({
    data: {
      kind,
      title,
      hostId,
      requesterId: actor.id,
      status: "working",
      searchText: kind === "task" ? toSearchText(title) : "",
      job: { create: { dueAt: new Date() } },
    },
  });
  await recordEvent(tx, { type: "run.started", data: { title }, runId: run.id, by: actor });
  if (kind === "command") {
    const typed = { position: 1, command: text, reason: null, citedRules: [], by: actor };
    await proposeStep(tx, config, run, typed);
  }
  return run.id;
}
