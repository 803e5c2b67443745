import { z } from "zod";
import { type Actor, requireRole } from "@/lib/auth/roles";
import type { Context } from "@/lib/context";
import { parseInput, rowId, typedText } from "@/lib/input";
import { getHost } from "@/lib/inventory/hosts";
import { rulesInForce } from "@/lib/rulebook/in-force";
import { maskCommand } from "@/lib/secrets/mask";
import { assess } from "./assess";
import { type Findings, toFindings } from "./findings";
import { MAX_COMMAND_CHARACTERS } from "./start";

const previewInput = z.object({
  hostId: rowId,
  command: typedText("The command", MAX_COMMAND_CHARACTERS),
});

/** The guard's answer, with nothing run or stored. It names the host's files, so it needs a role. */
export async function previewCommand(
  ctx: Context,
  actor: Actor,
  input: unknown,
): Promise<Findings> {
  requireRole(actor, "approver");
  return checkOnHost(ctx, input, true);
}

/** By default for a caller who may go on to run the command in a shell of its own. */
export async function checkOnHost(
  ctx: Context,
  input: unknown,
  isRunByBelay: boolean = false,
): Promise<Findings> {
  const { hostId, command } = parseInput(previewInput, input);
  const host = await getHost(ctx.db, hostId);
  const { rules } = await rulesInForce(ctx, host);
  const assessment = await assess(ctx, host, rules, command, isRunByBelay);
  return toFindings(assessment, rules, maskCommand(command).secrets);
}
