import { BelayError } from "@/lib/base";
import type { Role } from "@/lib/platform/db";

/** A signed-in person. */
export interface Actor {
  id: string;
  name: string;
  role: Role;
  /** Where they act through one of their keys. */
  key?: { id: number; name: string };
  /** Where they act in a browser: when they last signed in there, and last used a passkey. */
  session?: { id: string; provedAt: Date; passkeyAt: Date | null };
}

/** Each role may do all that those before it may, except that an approver does not read the audit log. */
export const ROLES = ["viewer", "auditor", "approver", "admin"] as const satisfies Role[];

export function hasRole({ role: held }: Pick<Actor, "role">, role: Role): boolean {
  if (role === "auditor" && held === "approver") return false;
  return ROLES.indexOf(held) >= ROLES.indexOf(role);
}

export function requireRole(actor: Actor, role: Role): void {
  if (hasRole(actor, role)) return;
  throw new BelayError(
    "forbidden",
    `This needs the ${role} role, and yours is ${actor.role}. An admin can change it in Settings.`,
  );
}
