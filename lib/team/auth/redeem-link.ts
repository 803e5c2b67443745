import { randomUUID } from "node:crypto";
import { z } from "zod";
import { BelayError, parseInput, typedText } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import { recordEvent, type Role, type Tx } from "@/lib/platform/db";
import { emailInput, newPasswordInput } from "./inputs";
import { findLink } from "./links";

const redeemInput = z.object({
  token: z.string("The link is incomplete."),
  password: newPasswordInput,
  name: z.unknown().optional(),
  email: z.unknown().optional(),
});

/** Uses up a one-time link to create an account or set a password. Returns the account's email. */
export async function redeemLink(ctx: Context, input: unknown): Promise<string> {
  const form = parseInput(redeemInput, input);
  const link = await findLink(ctx.db, form.token);
  if (!link) throw spentLink();
  const email = link.email ?? parseInput(emailInput, form.email);
  const passwordHash = await ctx.auth.hashPassword(form.password);

  await ctx.transact(async (tx) => {
    const { count } = await tx.link.deleteMany({ where: { tokenDigest: link.tokenDigest } });
    if (count === 0) throw spentLink();
    if (link.kind === "reset") return setPassword(tx, email, passwordHash);
    const name = parseInput(typedText("Your name", 80), form.name);
    return createUser(tx, { name, email, role: link.role }, passwordHash);
  });
  return email;
}

async function createUser(
  tx: Tx,
  user: { name: string; email: string; role: Role },
  password: string,
): Promise<void> {
  const id = randomUUID();
  const account = { id: randomUUID(), accountId: id, providerId: "credential", password };
  await tx.user.create({ data: { id, ...user, accounts: { create: account } } });
  await recordEvent(tx, { type: "user.joined", data: { role: user.role }, by: { id } });
}

async function setPassword(tx: Tx, email: string, password: string): Promise<void> {
  const user = await tx.user.findUniqueOrThrow({ where: { email } });
  await tx.account.updateMany({ where: { userId: user.id }, data: { password } });
  await tx.session.deleteMany({ where: { userId: user.id } });
  await recordEvent(tx, { type: "user.password_reset", data: {}, by: user });
}

function spentLink(): BelayError {
  return new BelayError("not_found", "This link was used or has expired. Ask for a new one.");
}
