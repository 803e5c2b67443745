// At each sign-in, the provider's groups decide a person's role and approver groups anew.
import { randomUUID } from "node:crypto";
import { BelayError, DAY_MS, formatList } from "@/lib/base";
import { followSsoGroups } from "@/lib/operations/approvals";
import { endAbandonedRuns } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import { recordEvent, type Role, type Tx, type User } from "@/lib/platform/db";
import {
  addPerson,
  type Identity,
  JOINED,
  type Redirect,
  roleFor,
  SSO_KEY_DAYS,
  SSO_PROVIDER_ID as providerId,
} from "@/lib/team/auth";

const GROUPS_NAMED = 5;

export async function startSso(
  ctx: Context,
  request: Request,
  next: string,
  isFresh: boolean,
): Promise<Redirect> {
  return providerOf(ctx).start(request, next, isFresh);
}

export async function finishSso(ctx: Context, request: Request): Promise<Redirect> {
  const provider = providerOf(ctx);
  return provider.finish(request, async (identity) => {
    const role = roleFor(provider.settings, identity.groups);
    // Someone who has lost their groups is refused only after that is stored.
    const user = await ctx.transact((tx) => takeIn(tx, identity, role));
    if (user?.disabledAt) throw refusal("This account is disabled. An admin can enable it again.");
    if (user && role) return user.email;
    const theirs = formatList(identity.groups.slice(0, GROUPS_NAMED)) || "no group";
    throw refusal(`None of your groups has a role in Belay. The provider named ${theirs}.`);
  });
}

async function takeIn(tx: Tx, identity: Identity, role?: Role): Promise<User | undefined> {
  const { accountId, groups } = identity;
  const account = await tx.account.findFirst({
    where: { providerId, accountId },
    include: { user: true },
  });
  const before = account?.user ?? (role && (await link(tx, identity, role)));
  if (!before) return undefined;

  const userId = before.id;
  const ssoUntil = new Date(Date.now() + (role ? SSO_KEY_DAYS * DAY_MS : 0));
  const data = { role: role ?? "viewer", ssoGroups: role ? groups : [], ssoUntil };
  const user = await tx.user.update({ where: { id: userId }, data });
  const approverGroups = await followSsoGroups(tx, user);
  await recordEvent(tx, {
    type: "user.signed_on",
    data: { role: role ?? null, approverGroups },
    by: user,
  });

  // Sessions from a password would outlast the provider's word.
  await tx.session.deleteMany({ where: { userId, ...(role && { provedAt: null }) } });
  if (role !== "admin") await tx.link.deleteMany({ where: { issuerId: userId } });
  await endAbandonedRuns(tx, { requesterId: userId }, "system");
  return user;
}

/** The address decides which account someone gets, and which places were kept for them. */
async function link(tx: Tx, identity: Identity, role: Role): Promise<User> {
  const { accountId, email, name } = identity;
  if (!email) throw refusal("The provider gave no email address. Let it send the email claim.");
  if (!identity.isEmailVerified)
    throw refusal(`The provider has not verified ${email}, so Belay cannot tell that it is yours.`);

  const user =
    (await tx.user.findUnique({ where: { email, ...JOINED } })) ??
    (await addPerson(tx, { email, name: name ?? email, role }));
  const linked = await tx.account.findFirst({ where: { providerId, userId: user.id } });
  if (linked && issuerOf(linked.accountId) === issuerOf(accountId))
    throw refusal(`${email} belongs to another of the provider's accounts.`);
  await tx.account.deleteMany({ where: { providerId, userId: user.id } });
  await tx.account.create({ data: { id: randomUUID(), providerId, accountId, userId: user.id } });
  return user;
}

function issuerOf(accountId: string): string | undefined {
  return accountId.split(" ")[0];
}

function providerOf({ auth }: Context): NonNullable<Context["auth"]["provider"]> {
  if (auth.provider) return auth.provider;
  throw new BelayError("not_found", "Single sign-on is not set up here.");
}

function refusal(message: string): BelayError {
  return new BelayError("forbidden", message);
}
