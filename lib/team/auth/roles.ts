import { BelayError } from "@/lib/base";
import type { Role } from "@/lib/platform/db";

/** A signed-in person. */
export interface Actor {
  id: string;
  name: string;
  role: Role;
  /** Where they act through one of their keys. */
  key?: { id: number; name: string };
}

/** Each role may do all that those before it may. */
export const ROLES = ["viewer", "approver", "admin"] as const satisfies Role[];

export function hasRole(actor: Actor, role: Role): boolean {
  return ROLES.indexOf(actor.role) >= ROLES.indexOf(role);
}

export function requireRole(actor: Actor, role: Role): void {
  if (hasRole(actor, role)) return;
  throw new BelayError(
    "forbidden",
    `This needs the ${role} role, and yours is ${actor.role}. An admin can change it in Settings.`,
  );
}
