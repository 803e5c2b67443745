import { randomBytes } from "node:crypto";
import { z } from "zod";
import { BelayError, HOUR_MS, parseInput, sha256 } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type Author, type Link, recordEvent, type Store, type Tx } from "@/lib/platform/db";
import { emailInput, roleInput } from "./inputs";
import { getEnabledPerson, hasAnyUser, JOINED } from "./people";
import { type Actor, requireRole } from "./roles";
import { requirePasswords } from "./sessions";
import { forAdmin } from "./workflow";

const LIFE_MS = { setup: 24 * HOUR_MS, invite: 7 * 24 * HOUR_MS, reset: HOUR_MS, sign_in: HOUR_MS };

const inviteInput = z.object({ email: emailInput, role: roleInput });

/** The path of a link that creates the first admin, or null once anyone has joined. */
export function createSetupLink(store: Store): Promise<string | null> {
  return store.transact(async (tx) => {
    if (await hasAnyUser(tx)) return null;
    return createLink(tx, { kind: "setup", role: "admin", email: null }, "system");
  });
}

export async function invite(ctx: Context, actor: Actor, input: unknown): Promise<string> {
  requireRole(actor, "admin");
  requirePasswords(ctx);
  const { email, role } = parseInput(inviteInput, input);
  const path = await ctx.transact(async (tx) => {
    if (await tx.user.findUnique({ where: { email, ...JOINED } })) {
      throw new BelayError("conflict", `${email} already has an account.`);
    }
    return createLink(tx, { kind: "invite", role, email }, actor);
  });
  return ctx.config.publicUrl + path;
}

export const revokeInvite = forAdmin(z.object({ email: emailInput }), async (tx, actor, input) => {
  const { email } = input;
  const { count } = await tx.link.deleteMany({ where: { kind: "invite", email } });
  if (count === 0) throw new BelayError("conflict", `${email} has no open invitation.`);
  await recordEvent(tx, { type: "link.revoked", data: { email }, by: actor });
});

/** The path of a link that sets a new password. Access to the data folder is the authority. */
export function createResetLink(store: Store, address: string): Promise<string> {
  return store.transact(async (tx) => {
    const { email, role } = await getEnabledPerson(tx, address);
    return createLink(tx, { kind: "reset", role, email }, "system");
  });
}

/** The same for a link that signs someone in with neither a password nor the provider. */
export function createSignInLink(store: Store, address: string, asAdmin: boolean): Promise<string> {
  return store.transact(async (tx) => {
    const { email } = await getEnabledPerson(tx, address);
    // No link lowers a role, so that of a viewer leaves theirs as it is.
    return createLink(tx, { kind: "sign_in", role: asAdmin ? "admin" : "viewer", email }, "system");
  });
}

export function findLink(tx: Tx, token: string): Promise<Link | null> {
  return tx.link.findFirst({
    where: { tokenDigest: sha256(token), expiresAt: { gt: new Date() } },
  });
}

/** A new link replaces any earlier one for the same person. */
async function createLink(
  tx: Tx,
  link: Pick<Link, "kind" | "role" | "email">,
  by: Author,
): Promise<string> {
  const token = randomBytes(20).toString("hex");
  const expiresAt = new Date(Date.now() + LIFE_MS[link.kind]);
  await tx.link.deleteMany({ where: { email: link.email } });
  const issuerId = typeof by === "string" ? null : by.id;
  await tx.link.create({ data: { ...link, issuerId, tokenDigest: sha256(token), expiresAt } });
  await recordEvent(tx, { type: "link.created", data: link, by });
  return `/join/${token}`;
}
