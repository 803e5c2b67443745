import { z } from "zod";
import { BelayError, rowId } from "@/lib/base";
import { endAbandonedRuns } from "@/lib/operations/runs";
import { type ApiKey, type Author, recordEvent, type Tx } from "@/lib/platform/db";
import { forAdmin, forApprover, JOINED, requireRole, roleInput } from "@/lib/team/auth";

const changeInput = z.object({
  userId: z.string("The person is missing."),
  role: roleInput.optional(),
  disabled: z.stringbool().optional(),
});

/** Changes a role, or disables or enables a person. Disabling ends sign-ins and keeps history. */
export const changeUser = forAdmin(changeInput, async (tx, actor, { userId, role, disabled }) => {
  const before = await tx.user.findUnique({ where: { id: userId, ...JOINED } });
  if (!before) throw new BelayError("not_found", "That person has no account.");

  const disabledAt = disabled === undefined ? undefined : disabled ? new Date() : null;
  const user = await tx.user.update({ where: { id: userId }, data: { role, disabledAt } });
  if ((await tx.user.count({ where: { role: "admin", disabledAt: null } })) === 0) {
    throw new BelayError("conflict", "Belay needs one admin. Make someone else an admin first.");
  }
  if (disabled || user.role !== "admin") await tx.link.deleteMany({ where: { issuerId: userId } });
  if (disabled) {
    await tx.session.deleteMany({ where: { userId } });
    await tx.link.deleteMany({ where: { email: user.email } });
  }
  await recordEvent(tx, {
    type: "user.changed",
    data: { userId, role: user.role, disabled: user.disabledAt !== null },
    by: actor,
  });
  await endAbandonedRuns(tx, { requesterId: userId }, actor);
});

export const revokeKey = forApprover(z.object({ keyId: rowId }), async (tx, actor, { keyId }) => {
  const key = await tx.apiKey.findUnique({ where: { id: keyId } });
  if (!key) throw new BelayError("conflict", "That key is already revoked.");
  if (key.ownerId !== actor.id) requireRole(actor, "admin");
  await dropKey(tx, key, actor);
});

/** `revokeKey` without its checks, for the server's command line. */
export async function dropKey(tx: Tx, key: Pick<ApiKey, "id" | "name">, by: Author): Promise<void> {
  const { id: keyId, name } = key;
  await tx.apiKey.delete({ where: { id: keyId } });
  await recordEvent(tx, { type: "key.revoked", data: { keyId, name }, by });
  await endAbandonedRuns(tx, { keyId }, by);
}
