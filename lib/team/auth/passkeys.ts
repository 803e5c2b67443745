// Passkeys confirm who is at the browser. They never sign anyone in, which would go past the provider.
import { isIP } from "node:net";
import type {
  AuthenticationResponseJSON,
  PublicKeyCredentialCreationOptionsJSON,
  PublicKeyCredentialRequestOptionsJSON,
  RegistrationResponseJSON,
} from "@simplewebauthn/server";
import { z } from "zod";
import { BelayError, messageOf, parseInput, typedText } from "@/lib/base";
import type { Config, Context } from "@/lib/platform/context";
import { type Passkey, recordEvent, type Store, type Tx } from "@/lib/platform/db";
import { getEnabledPerson } from "./people";
import { requireProof } from "./proof";
import { type Actor, requireRole } from "./roles";

const MOST_PASSKEYS = 10;

const isAnswer = (it: unknown): boolean => z.object({ id: z.string() }).safeParse(it).success;
const NO_ANSWER = "The passkey's answer is missing.";
const addInput = z.object({
  name: typedText("The name", 60),
  response: z.custom<RegistrationResponseJSON>(isAnswer, NO_ANSWER),
});
const confirmInput = z.custom<AuthenticationResponseJSON>(isAnswer, NO_ANSWER);

export type PasskeyView = Pick<Passkey, "id" | "name" | "createdAt">;

export function listPasskeys(db: Tx, userId: string): Promise<PasskeyView[]> {
  const select = { id: true, name: true, createdAt: true };
  return db.passkey.findMany({ where: { userId }, select, orderBy: { createdAt: "asc" } });
}

/** Browsers tie a passkey to a host name, and use one only over HTTPS or on localhost. */
export function whyNoPasskeys({ publicUrl }: Config): string | undefined {
  const { hostname, protocol } = new URL(publicUrl);
  const isNamed = !isIP(hostname.replace(/^\[|\]$/g, ""));
  if (hostname === "localhost" || (isNamed && protocol === "https:")) return undefined;
  return `Passkeys do not work at ${publicUrl}. Start Belay with a --public-url that has https:// and a host name.`;
}

export async function beginPasskey(
  ctx: Context,
  actor: Actor,
): Promise<PublicKeyCredentialCreationOptionsJSON> {
  const own = await requireMayManage(ctx.db, actor);
  if (own.length >= MOST_PASSKEYS)
    throw new BelayError("conflict", `The limit is ${MOST_PASSKEYS} passkeys. Remove one first.`);
  const { email } = await ctx.db.user.findUniqueOrThrow({ where: { id: actor.id } });
  const options = await (
    await webAuthn()
  ).generateRegistrationOptions({
    rpName: "Belay",
    rpID: siteOf(ctx.config),
    userName: email,
    excludeCredentials: own.map(({ id }) => ({ id })),
    authenticatorSelection: { residentKey: "discouraged", userVerification: "required" },
  });
  return keepChallenge(ctx.db, actor, options);
}

export async function addPasskey(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  await requireMayManage(ctx.db, actor);
  const { name, response } = parseInput(addInput, input);
  const expected = await takeChallenge(ctx, actor);
  const { registrationInfo } = await (
    await webAuthn()
  )
    .verifyRegistrationResponse({ response, ...expected })
    .catch(refuse);
  const { id, publicKey, counter } = registrationInfo?.credential ?? refuse("it is not valid");
  const stored = { id, counter, publicKey: Buffer.from(publicKey).toString("base64url") };
  await ctx.transact(async (tx) => {
    await tx.passkey.create({ data: { ...stored, name, userId: actor.id } });
    await recordEvent(tx, { type: "user.passkey_added", data: { name }, by: actor });
  });
}

export async function removePasskey(store: Store, actor: Actor, input: unknown): Promise<void> {
  const own = await requireMayManage(store.db, actor);
  const { passkeyId } = parseInput(z.object({ passkeyId: z.string() }), input);
  const passkey = own.find(({ id }) => id === passkeyId);
  if (!passkey) throw new BelayError("conflict", "That passkey is already removed.");
  await store.transact(async (tx) => {
    await tx.passkey.deleteMany({ where: { id: passkeyId } });
    const data = { userId: actor.id, names: [passkey.name] };
    await recordEvent(tx, { type: "user.passkeys_removed", data, by: actor });
  });
}

/** For someone who has lost theirs. Access to the data folder is the authority. */
export function removeAllPasskeys(store: Store, address: string): Promise<string[]> {
  return store.transact(async (tx) => {
    const { id: userId } = await getEnabledPerson(tx, address);
    const names = (await listPasskeys(tx, userId)).map(({ name }) => name);
    if (names.length === 0) throw new BelayError("not_found", `${address} has no passkey.`);
    await tx.passkey.deleteMany({ where: { userId } });
    await tx.session.deleteMany({ where: { userId } });
    await recordEvent(tx, { type: "user.passkeys_removed", data: { userId, names } });
    return names;
  });
}

export async function askForPasskey(
  ctx: Context,
  actor: Actor,
): Promise<PublicKeyCredentialRequestOptionsJSON> {
  requireRole(actor, "approver");
  const own = await listPasskeys(ctx.db, actor.id);
  if (own.length === 0)
    throw new BelayError(
      "not_found",
      "You have no passkey yet. Add one under your name, in Account.",
    );
  const options = await (
    await webAuthn()
  ).generateAuthenticationOptions({
    rpID: siteOf(ctx.config),
    allowCredentials: own.map(({ id }) => ({ id })),
    userVerification: "required",
  });
  return keepChallenge(ctx.db, actor, options);
}

export async function confirmPasskey(ctx: Context, actor: Actor, input: unknown): Promise<void> {
  requireRole(actor, "approver");
  const response = parseInput(confirmInput, input);
  const expected = await takeChallenge(ctx, actor);
  const where = { id: response.id, userId: actor.id };
  const { id, publicKey, counter } =
    (await ctx.db.passkey.findUnique({ where })) ?? refuse("it is not one of yours");
  const credential = {
    id,
    publicKey: Buffer.from(publicKey, "base64url"),
    counter: Number(counter),
  };
  const { verified, authenticationInfo } = await (
    await webAuthn()
  )
    .verifyAuthenticationResponse({ response, credential, ...expected })
    .catch(refuse);
  if (!verified) refuse("its signature is wrong");
  await ctx.transact(async (tx) => {
    await tx.passkey.update({ where, data: { counter: authenticationInfo.newCounter } });
    await tx.session.update({ where: { id: sessionOf(actor) }, data: { passkeyAt: new Date() } });
  });
}

/** Otherwise whoever had stolen a session or a password could add a passkey of their own. */
async function requireMayManage(db: Tx, actor: Actor): Promise<PasskeyView[]> {
  requireRole(actor, "approver");
  const own = await listPasskeys(db, actor.id);
  requireProof(actor, own.length > 0 ? "passkey" : "sign-in");
  return own;
}

async function keepChallenge<Options extends { challenge: string }>(
  db: Tx,
  actor: Actor,
  options: Options,
): Promise<Options> {
  await db.session.update({
    where: { id: sessionOf(actor) },
    data: { challenge: options.challenge },
  });
  return options;
}

/** Each is good for one answer. */
async function takeChallenge(
  { db, config }: Context,
  actor: Actor,
): Promise<Record<"expectedChallenge" | "expectedOrigin" | "expectedRPID", string>> {
  const id = sessionOf(actor);
  const { challenge } = await db.session.findUniqueOrThrow({ where: { id } });
  const { count } = await db.session.updateMany({
    where: { id, challenge },
    data: { challenge: null },
  });
  if (!challenge || count === 0) refuse("its answer was already used");
  return {
    expectedChallenge: challenge,
    expectedOrigin: config.publicUrl,
    expectedRPID: siteOf(config),
  };
}

function siteOf(config: Config): string {
  const why = whyNoPasskeys(config);
  if (why) throw new BelayError("unavailable", why);
  return new URL(config.publicUrl).hostname;
}

function sessionOf({ session }: Actor): string {
  if (session) return session.id;
  throw new BelayError("forbidden", "Passkeys work only in a browser.");
}

function refuse(why: unknown): never {
  throw new BelayError("forbidden", `The passkey was refused: ${messageOf(why)}. Try again.`);
}

/** Loaded on first use, as most teams never need it. */
function webAuthn(): Promise<typeof import("@simplewebauthn/server")> {
  return import("@simplewebauthn/server");
}
