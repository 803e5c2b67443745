import { z } from "zod";
import { parseInput, rowId, typedText } from "@/lib/base";
import { maskCommand } from "@/lib/engine/secrets";
import type { Context } from "@/lib/platform/context";
import { getHost } from "@/lib/platform/db";
import { rulesInForce } from "@/lib/policy/rulebook";
import { type Actor, requireRole } from "@/lib/team/auth";
import { assess } from "./assess";
import { toStored } from "./mask";
import type { StoredAssessment } from "./stored";

export const MAX_COMMAND_CHARACTERS = 8000;

const previewInput = z.object({
  hostId: rowId,
  command: typedText("The command", MAX_COMMAND_CHARACTERS),
});

/** The guard's answer, with nothing run or stored. It names the host's files, so it needs a role. */
export async function previewCommand(
  ctx: Context,
  actor: Actor,
  input: unknown,
): Promise<StoredAssessment> {
  requireRole(actor, "approver");
  return checkOnHost(ctx, input, true);
}

/** By default for a caller who may go on to run the command in a shell of its own. */
export async function checkOnHost(
  ctx: Context,
  input: unknown,
  isRunByBelay: boolean = false,
): Promise<StoredAssessment> {
  const { hostId, command } = parseInput(previewInput, input);
  const host = await getHost(ctx.db, hostId);
  const { rules } = await rulesInForce(ctx, host);
  const assessment = await assess(ctx, host, rules, command, { isRunByBelay });
  return toStored(assessment, rules, maskCommand(command).secrets);
}
