import { expect, onTestFinished, test } from "vitest";
import { closeContext, openContext } from "@/lib/edges/server";
import { changeUser } from "@/lib/operations/access";
import { openBelay } from "@/lib/testing/belay";
import { databaseOf, PACKAGE_ROOT } from "@/lib/testing/database";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { createResetLink, createSetupLink, invite, revokeInvite } from "./links";
import { CLIENT_ADDRESS_HEADER, SIGN_INS_A_MINUTE } from "./policy";
import { redeemLink } from "./redeem-link";
import { changePassword, findActor, signIn, signOut } from "./sessions";

const email = "oncall@example.com";
const password = "a long password";
const tokenOf = (link) => link.split("/").at(-1);

async function withMember() {
  const belay = await openBelay();
  const link = await invite(belay.ctx, belay.admin, {
    email: " OnCall@Example.com",
    role: "approver",
  });
  await redeemLink(belay.ctx, { token: tokenOf(link), name: "On call", password });
  return { ...belay, link };
}

async function sessionOf(ctx, credentials = { email, password }) {
  const cookies = await signIn(
    ctx,
    new Headers({ [CLIENT_ADDRESS_HEADER]: "127.0.0.1" }),
    credentials,
  );
  return new Headers({ cookie: cookies.map((cookie) => cookie.split(";")[0]).join("; ") });
}

test("an invited person signs in with the role of the invitation, until signing out", async () => {
  const { ctx } = await withMember();
  const session = await sessionOf(ctx);
  expect(await findActor(ctx, session)).toMatchObject({ name: "On call", role: "approver" });
  await signOut(ctx, session);
  expect(await findActor(ctx, session)).toBeNull();
});

test("a wrong password and an unknown address get the same answer", async () => {
  const { ctx } = await withMember();
  const wrong = "The email address or password is wrong.";
  await expect(sessionOf(ctx, { email, password: "not the password" })).rejects.toThrow(wrong);
  await expect(sessionOf(ctx, { email: "other@example.com", password })).rejects.toThrow(wrong);
});

test("guessing from one address is cut off at the stated rate", async () => {
  const { ctx } = await withMember();
  const from = new Headers({ [CLIENT_ADDRESS_HEADER]: "127.0.0.9" });
  const guess = () => signIn(ctx, from, { email, password: "guess" }).catch(String);
  for (let count = 0; count < SIGN_INS_A_MINUTE; count++) expect(await guess()).toMatch("is wrong");
  expect(await guess()).toMatch("Too many sign-in attempts");
});

test("the first admin's link works once, even for two at the same moment", async () => {
  const dataDir = scratchFolder();
  const env = { DATABASE_URL: await databaseOf(dataDir) };
  const publicUrl = "http://127.0.0.1:7420";
  const ctx = await openContext({
    packageRoot: PACKAGE_ROOT,
    dataDir,
    publicUrl,
    useModel: false,
    env,
  });
  onTestFinished(() => closeContext(ctx));
  const stale = await createSetupLink(ctx);
  const token = tokenOf(await createSetupLink(ctx));
  const join = (name, token) =>
    redeemLink(ctx, { token, name, email: `${name}@example.com`, password });

  await expect(join("stale", tokenOf(stale))).rejects.toThrow("used or has expired");
  await Promise.allSettled([join("first", token), join("second", token)]);
  expect(await ctx.db.user.findMany()).toMatchObject([{ role: "admin" }]);
  expect(await createSetupLink(ctx)).toBeNull();
});

test("a mistake in the form does not use up the link", async () => {
  const { ctx, admin } = await openBelay();
  const token = tokenOf(await invite(ctx, admin, { email, role: "viewer" }));
  await expect(redeemLink(ctx, { token, name: "V", password: "short" })).rejects.toThrow(
    "at least 10",
  );
  await expect(redeemLink(ctx, { token, name: " ", password })).rejects.toThrow("name is empty");
  expect(await redeemLink(ctx, { token, name: "V", password, email: "x@example.com" })).toBe(email);
});

test("an expired or revoked invitation admits nobody", async () => {
  const { ctx, admin } = await openBelay();
  const use = (link) => redeemLink(ctx, { token: tokenOf(link), name: "V", password });
  const expired = await invite(ctx, admin, { email, role: "viewer" });
  await ctx.db.link.updateMany({ data: { expiresAt: new Date(Date.now() - 1) } });
  await expect(use(expired)).rejects.toThrow("used or has expired");

  const revoked = await invite(ctx, admin, { email, role: "viewer" });
  await revokeInvite(ctx, admin, { email });
  await expect(use(revoked)).rejects.toThrow("used or has expired");
});

test("disabling someone ends their sign-ins and keeps their history", async () => {
  const { ctx, admin } = await withMember();
  const session = await sessionOf(ctx);
  const { id: userId } = await findActor(ctx, session);

  await changeUser(ctx, admin, { userId, disabled: "true" });
  expect(await findActor(ctx, session)).toBeNull();
  await expect(sessionOf(ctx)).rejects.toThrow("is disabled");
  await expect(createResetLink(ctx, email)).rejects.toThrow("is disabled");
  expect(await ctx.db.event.count({ where: { userId } })).toBe(1);

  await changeUser(ctx, admin, { userId, disabled: "false" });
  expect(await findActor(ctx, session)).toBeNull();
  expect(await findActor(ctx, await sessionOf(ctx))).not.toBeNull();
});

test.each([{ disabled: "true" }, { role: "viewer" }])(
  "the last admin stays: %o",
  async (change) => {
    const { ctx, admin } = await openBelay();
    await expect(changeUser(ctx, admin, { userId: admin.id, ...change })).rejects.toThrow(
      "needs one admin",
    );
    expect(await ctx.db.user.findMany()).toMatchObject([{ role: "admin", disabledAt: null }]);
  },
);

test("a reset link replaces the password and ends old sign-ins", async () => {
  const { ctx } = await withMember();
  const session = await sessionOf(ctx);
  await redeemLink(ctx, {
    token: tokenOf(await createResetLink(ctx, email)),
    password: "another password",
  });

  expect(await findActor(ctx, session)).toBeNull();
  await expect(sessionOf(ctx)).rejects.toThrow("is wrong");
  await sessionOf(ctx, { email, password: "another password" });
});

test("an invitation ends with the authority of the admin who made it", async () => {
  const { ctx, admin, addUser } = await openBelay();
  const leaver = await addUser("admin", "leaver");
  const token = tokenOf(await invite(ctx, leaver, { email, role: "admin" }));
  await changeUser(ctx, admin, { userId: leaver.id, role: "approver" });
  await expect(redeemLink(ctx, { token, name: "V", password })).rejects.toThrow(
    "used or has expired",
  );
});

test("a person changes their own password, which ends their other sessions", async () => {
  const { ctx } = await withMember();
  const other = await sessionOf(ctx);
  const actor = (await findActor(ctx, other))!;
  const change = (current, next) =>
    changePassword(ctx, actor, new Headers(), { current, password: next });
  await expect(change("a wrong password", "the new password")).rejects.toThrow("is wrong");
  await expect(change(password, "short")).rejects.toThrow("at least 10");
  await change(password, "the new password");
  expect([await findActor(ctx, other), await ctx.db.session.count()]).toEqual([null, 1]);
  await expect(signIn(ctx, new Headers(), { email, password })).rejects.toThrow("is wrong");
});
