import { z } from "zod";
import { recordEvent } from "@/lib/db/events";
import type { Link, User } from "@/lib/db/generated/client";
import type { Store, Tx } from "@/lib/db/store";
import { BelayError } from "@/lib/errors";
import { parseInput } from "@/lib/input";
import { endAbandonedRuns } from "@/lib/runs/abandoned";
import { roleInput } from "./inputs";
import { type Actor, requireRole } from "./roles";

export interface People {
  users: Pick<User, "id" | "name" | "email" | "role" | "disabledAt">[];
  invited: Pick<Link, "email" | "role" | "expiresAt">[];
}

const changeInput = z.object({
  userId: z.string("The person is missing."),
  role: roleInput.optional(),
  disabled: z.stringbool().optional(),
});

export async function hasAnyUser(db: Tx): Promise<boolean> {
  return (await db.user.count()) > 0;
}

export async function listPeople({ db }: Store, actor: Actor): Promise<People> {
  requireRole(actor, "admin");
  return {
    users: await db.user.findMany({
      select: { id: true, name: true, email: true, role: true, disabledAt: true },
      orderBy: { createdAt: "asc" },
    }),
    invited: await db.link.findMany({
      where: { kind: "invite", expiresAt: { gt: new Date() } },
      select: { email: true, role: true, expiresAt: true },
      orderBy: { expiresAt: "asc" },
    }),
  };
}

/** Changes a role, or disables or enables a person. Disabling ends sign-ins and keeps history. */
export async function changeUser(store: Store, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "admin");
  const { userId, role, disabled } = parseInput(changeInput, input);
  await store.transact(async (tx) => {
    const before = await tx.user.findUnique({ where: { id: userId } });
    if (!before) throw new BelayError("not_found", "That person has no account.");

    const disabledAt = disabled === undefined ? undefined : disabled ? new Date() : null;
    const user = await tx.user.update({ where: { id: userId }, data: { role, disabledAt } });
    if ((await tx.user.count({ where: { role: "admin", disabledAt: null } })) === 0) {
      throw new BelayError("conflict", "Belay needs one admin. Make someone else an admin first.");
    }
    if (disabled || user.role !== "admin")
      await tx.link.deleteMany({ where: { issuerId: userId } });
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
}
