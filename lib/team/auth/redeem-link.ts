import { z } from "zod";
import { BelayError, HOUR_MS, parseInput, typedText } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { type Link, recordEvent, type Tx } from "@/lib/platform/db";
import { emailInput, newPasswordInput } from "./inputs";
import { findLink } from "./links";
import { addPerson } from "./people";
import { requirePasswords, storePassword } from "./sessions";

const tokenInput = z.object({ token: z.string("The link is incomplete.") });

const redeemInput = tokenInput.extend({
  password: newPasswordInput,
  name: z.unknown().optional(),
  email: z.unknown().optional(),
});

/** Uses up a one-time link to create an account or set a password. Returns the account's email. */
export async function redeemLink(ctx: Context, input: unknown): Promise<string> {
  requirePasswords(ctx);
  const form = parseInput(redeemInput, input);
  const link = await findLink(ctx.db, form.token);
  if (!link || link.kind === "sign_in") throw spentLink();
  const email = link.email ?? parseInput(emailInput, form.email);
  const passwordHash = await ctx.auth.hashPassword(form.password);

  await ctx.transact(async (tx) => {
    await spend(tx, link);
    if (link.kind === "reset") {
      const user = await tx.user.findUniqueOrThrow({ where: { email } });
      await storePassword(tx, user.id, passwordHash);
      return recordEvent(tx, { type: "user.password_reset", data: {}, by: user });
    }
    const name = parseInput(typedText("Your name", 80), form.name);
    const { id } = await addPerson(tx, { name, email, role: link.role });
    await storePassword(tx, id, passwordHash);
  });
  return email;
}

/** Uses up a link from `belay sign-in-link`. Returns the `Set-Cookie` values of its session. */
export async function redeemSignInLink(ctx: Context, input: unknown): Promise<string[]> {
  const link = await findLink(ctx.db, parseInput(tokenInput, input).token);
  if (link?.kind !== "sign_in" || !link.email) throw spentLink();
  const { email, role } = link;
  const { id } = await ctx.transact(async (tx) => {
    await spend(tx, link);
    const user = await tx.user.findUniqueOrThrow({ where: { email } });
    const becomesAdmin = role === "admin" && user.role !== "admin";
    // Or else their runs would end at once, for want of the provider's word.
    const anHourOn = new Date(Date.now() + HOUR_MS);
    const ssoUntil = user.ssoUntil && user.ssoUntil < anHourOn ? anHourOn : undefined;
    await tx.user.update({ where: { email }, data: { ssoUntil, ...(becomesAdmin && { role }) } });
    await recordEvent(tx, { type: "user.let_in", data: { becomesAdmin }, by: user });
    return user;
  });
  return (await ctx.auth.letIn(id)).headers.getSetCookie();
}

async function spend(tx: Tx, { tokenDigest }: Link): Promise<void> {
  const { count } = await tx.link.deleteMany({ where: { tokenDigest } });
  if (count === 0) throw spentLink();
}

function spentLink(): BelayError {
  return new BelayError("not_found", "This link was used or has expired. Ask for a new one.");
}
