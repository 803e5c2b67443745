import { randomUUID } from "node:crypto";
import { z } from "zod";
import { BelayError, parseInput } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { recordEvent, type Tx } from "@/lib/platform/db";
import { emailInput, newPasswordInput } from "./inputs";
import { CLIENT_ADDRESS_HEADER } from "./policy";
import type { Actor } from "./roles";

const signInInput = z.object({
  email: emailInput,
  password: z.string("The password is missing."),
});

const changeInput = z.object({
  current: z.string("The current password is missing."),
  password: newPasswordInput,
});

/** Who is calling. Read afresh each time, so a changed role or a disabled user counts at once. */
export async function findActor(ctx: Context, headers: Headers): Promise<Actor | null> {
  const found = await ctx.auth.findSession(headers);
  const session =
    found &&
    (await ctx.db.session.findUnique({ where: { id: found.id }, include: { user: true } }));
  if (!session || session.user.disabledAt) return null;
  // Only a session that began with a password has none.
  if (!session.provedAt && !ctx.auth.hasPasswords) return null;
  const { id, name, role } = session.user;
  const { provedAt, createdAt, passkeyAt } = session;
  return {
    id,
    name,
    role,
    session: { id: session.id, provedAt: provedAt ?? createdAt, passkeyAt },
  };
}

/** Returns the `Set-Cookie` values of the new session. */
export async function signIn(ctx: Context, headers: Headers, input: unknown): Promise<string[]> {
  const { email, password } = parseInput(signInInput, input);
  requirePasswords(ctx);
  const response = await ctx.auth.signIn(email, password, headers.get(CLIENT_ADDRESS_HEADER) ?? "");
  if (response.status === 429) {
    throw new BelayError("forbidden", "Too many sign-in attempts. Wait a minute and try again.");
  }
  if (response.status >= 500) throw new Error(`Sign-in failed with status ${response.status}.`);
  if (!response.ok) throw new BelayError("forbidden", "The email address or password is wrong.");

  // Only after the password has matched, so that strangers learn nothing about the account.
  const { disabledAt, ssoUntil } = await ctx.db.user.findUniqueOrThrow({ where: { email } });
  // A password would let someone keep a role after their group had lost it.
  if (disabledAt || (ssoUntil && ctx.auth.provider)) {
    await ctx.db.session.deleteMany({ where: { user: { email }, provedAt: null } });
    const why = disabledAt
      ? "This account is disabled. An admin can enable it again."
      : "This account uses single sign-on, so its password no longer counts.";
    throw new BelayError("forbidden", why);
  }
  if (ssoUntil) await ctx.db.user.update({ where: { email }, data: { ssoUntil: null } });
  return response.headers.getSetCookie();
}

/** Ends all of the person's sessions, and returns the `Set-Cookie` values of a new one. */
export async function changePassword(
  ctx: Context,
  actor: Actor,
  headers: Headers,
  input: unknown,
): Promise<string[]> {
  const { current, password } = parseInput(changeInput, input);
  const { email } = await ctx.db.user.findUniqueOrThrow({ where: { id: actor.id } });
  // As a sign-in, so that guesses meet the same limit.
  await signIn(ctx, headers, { email, password: current });
  const hash = await ctx.auth.hashPassword(password);
  await ctx.transact(async (tx) => {
    await storePassword(tx, actor.id, hash);
    await recordEvent(tx, { type: "user.password_reset", data: {}, by: actor });
  });
  return signIn(ctx, headers, { email, password });
}

/** Whoever knew the old one is signed out. */
export async function storePassword(tx: Tx, userId: string, password: string): Promise<void> {
  const account = { userId, accountId: userId, providerId: "credential" };
  await tx.account.deleteMany({ where: account });
  await tx.account.create({ data: { id: randomUUID(), ...account, password } });
  await tx.session.deleteMany({ where: { userId } });
}

export function requirePasswords({ auth }: Context): void {
  if (auth.hasPasswords) return;
  throw new BelayError(
    "forbidden",
    "Passwords are turned off here. Use single sign-on, or `belay sign-in-link` on the server.",
  );
}

export async function signOut(ctx: Context, headers: Headers): Promise<void> {
  const session = await ctx.auth.findSession(headers);
  if (session) await ctx.db.session.deleteMany({ where: { id: session.id } });
}
