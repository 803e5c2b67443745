import { z } from "zod";
import { BelayError, parseInput } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { emailInput } from "./inputs";
import { CLIENT_ADDRESS_HEADER } from "./policy";
import type { Actor } from "./roles";

const signInInput = z.object({
  email: emailInput,
  password: z.string("The password is missing."),
});

/** Who is calling. Read afresh each time, so a changed role or a disabled user counts at once. */
export async function findActor(ctx: Context, headers: Headers): Promise<Actor | null> {
  const session = await ctx.auth.findSession(headers);
  if (!session) return null;
  return ctx.db.user.findFirst({
    where: { id: session.userId, disabledAt: null },
    select: { id: true, name: true, role: true },
  });
}

/** Returns the `Set-Cookie` values of the new session. */
export async function signIn(ctx: Context, headers: Headers, input: unknown): Promise<string[]> {
  const { email, password } = parseInput(signInInput, input);
  const response = await ctx.auth.signIn(email, password, headers.get(CLIENT_ADDRESS_HEADER) ?? "");
  if (response.status === 429) {
    throw new BelayError("forbidden", "Too many sign-in attempts. Wait a minute and try again.");
  }
  if (response.status >= 500) throw new Error(`Sign-in failed with status ${response.status}.`);
  if (!response.ok) throw new BelayError("forbidden", "The email address or password is wrong.");

  // Only after the password has matched, so that strangers learn nothing about the account.
  const disabled = await ctx.db.session.deleteMany({
    where: { user: { email, disabledAt: { not: null } } },
  });
  if (disabled.count > 0) {
    throw new BelayError("forbidden", "This account is disabled. An admin can enable it again.");
  }
  return response.headers.getSetCookie();
}

export async function signOut(ctx: Context, headers: Headers): Promise<void> {
  const session = await ctx.auth.findSession(headers);
  if (session) await ctx.db.session.deleteMany({ where: { id: session.id } });
}
