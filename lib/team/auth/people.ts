import type { Link, Store, Tx, User } from "@/lib/platform/db";
import { type Actor, requireRole } from "./roles";

export interface People {
  users: Pick<User, "id" | "name" | "email" | "role" | "disabledAt">[];
  invited: Pick<Link, "email" | "role" | "expiresAt">[];
}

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
