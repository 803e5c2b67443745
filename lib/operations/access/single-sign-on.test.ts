import { expect, onTestFinished, test, vi } from "vitest";
import { DAY_MS, HOUR_MS } from "@/lib/base";
import { listGroups, saveGroup } from "@/lib/operations/approvals";
import {
  createSignInLink,
  findActor,
  findCaller,
  invite,
  issueKey,
  keepPlaceFor,
  proofLeftMs,
  readSignOnSettings,
  redeemLink,
  redeemSignInLink,
  signIn,
} from "@/lib/team/auth";
import { openBelay } from "@/lib/testing/belay";
import { startProvider } from "@/lib/testing/oidc";
import { finishSso, startSso } from "./single-sign-on";

const BELAY = "http://127.0.0.1:7420";
const password = "a long password";
let addresses = 0;

const asHeaders = (cookies) =>
  new Headers({ cookie: cookies.map((it) => it.split(";")[0]).join("; ") });

function travel(ms) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + ms, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

async function openSso(env = {}) {
  const provider = await startProvider(BELAY);
  onTestFinished(provider.close);
  const belay = await openBelay({ useModel: false, env: { ...provider.env, ...env } });
  const { ctx } = belay;

  /** Goes as far as the provider's answer. `jar` holds the provider's cookies. */
  async function authorize(account, { jar = new Map(), isFresh = false } = {}) {
    const headers = { "x-belay-client": `10.0.0.${++addresses}` };
    const started = await startSso(ctx, new Request(BELAY, { headers }), "/runs", isFresh);
    let url = started.location;
    while (!url.startsWith(BELAY)) {
      const login = url.includes("/interaction/") && { method: "POST", body: `account=${account}` };
      const response = await fetch(url, {
        ...login,
        headers: asHeaders([...jar.values()]),
        redirect: "manual",
      });
      for (const cookie of response.headers.getSetCookie()) jar.set(cookie.split("=")[0], cookie);
      url = new URL(response.headers.get("location")!, url).href;
    }
    return { url: new URL(url), headers: asHeaders(started.cookies) };
  }
  const finish = ({ url, headers }) => finishSso(ctx, new Request(url, { headers }));
  async function signOn(account, options = {}) {
    const { cookies, location } = await finish(await authorize(account, options));
    expect(location).toBe(`${BELAY}/runs`);
    return () => findActor(ctx, asHeaders(cookies));
  }
  async function joinWithPassword(email) {
    const token = (await invite(ctx, belay.admin, { email, role: "admin" })).split("/").at(-1);
    await redeemLink(ctx, { token, name: "With a password", password });
    return asHeaders(await signIn(ctx, new Headers(), { email, password }));
  }
  return { ...belay, provider, authorize, finish, signOn, joinWithPassword };
}

test("groups give the highest of their roles and approver groups, and take them away", async () => {
  const { ctx, admin, provider, signOn } = await openSso();
  await saveGroup(ctx, admin, { name: "dba", quorum: 1, ssoGroup: "dbas" });
  const members = async () =>
    (await listGroups(ctx.db)).map((it) => it.members.map(({ name }) => name));
  provider.setAccount("ada", ["staff", "dbas", "audit"]);
  const first = await signOn("ada");
  expect(await first()).toMatchObject({ name: "ada", role: "approver" });
  await saveGroup(ctx, admin, { name: "later", quorum: 1, ssoGroup: "audit" });
  expect(await members()).toEqual([["ada"], ["ada"]]);
  const key = await issueKey(ctx, "system", { role: "approver", name: "own" }, (await first())!);

  provider.setAccount("ada", ["audit"]);
  await signOn("ada");
  expect([(await first())!.role, (await findCaller(ctx.db, key))!.role]).toEqual([
    "auditor",
    "viewer",
  ]);
  expect(await members()).toEqual([[], ["ada"]]);

  provider.setAccount("ada", ["sales"]);
  await expect(signOn("ada")).rejects.toThrow(
    "None of your groups has a role in Belay. The provider named sales.",
  );
  expect([await first(), await members()]).toEqual([null, [[], []]]);
  await expect(findCaller(ctx.db, key)).rejects.toThrow("works again once ada signs in");
});

test("someone who never signs in again loses their session, and later their keys", async () => {
  const { ctx, provider, signOn } = await openSso();
  provider.setAccount("ada", ["on-call"]);
  const session = await signOn("ada");
  const key = await issueKey(ctx, "system", { role: "agent", name: "own" }, (await session())!);
  travel(8 * HOUR_MS + 1000);
  expect([await session(), (await findCaller(ctx.db, key))?.name]).toEqual([null, "ada"]);
  travel(7 * DAY_MS);
  await expect(findCaller(ctx.db, key)).rejects.toThrow("signs in");
});

test("a stranger with no role gets no account, and a place that was kept is taken", async () => {
  const { ctx, provider, signOn } = await openSso();
  provider.setAccount("eve", []);
  await expect(signOn("eve")).rejects.toThrow("The provider named no group.");
  const id = await keepPlaceFor(ctx.db, "ada@example.com");
  provider.setAccount("ada", ["on-call"], { email: "Ada@Example.com", groups: "on-call" });
  expect(await (await signOn("ada"))()).toMatchObject({ id, name: "ada", role: "approver" });
  expect(await ctx.db.user.count()).toBe(2);
  expect(await ctx.db.account.findMany()).toMatchObject([{ accessToken: null, idToken: null }]);
});

test("only a verified address takes over an account, whose password then stops counting", async () => {
  const { ctx, provider, signOn, joinWithPassword } = await openSso();
  const email = "ada@example.com";
  const before = await joinWithPassword(email);
  for (const verified of [false, "false", undefined]) {
    provider.setAccount("eve", ["staff"], { email, email_verified: verified });
    await expect(signOn("eve")).rejects.toThrow(`has not verified ${email}`);
  }
  const { id } = (await findActor(ctx, before))!;

  provider.setAccount("ada", ["staff"]);
  expect(await (await signOn("ada"))()).toMatchObject({ id, role: "viewer" });
  expect(await findActor(ctx, before)).toBeNull();
  await expect(signIn(ctx, new Headers(), { email, password })).rejects.toThrow(
    "uses single sign-on",
  );
  provider.setAccount("eve", ["staff"], { email });
  await expect(signOn("eve")).rejects.toThrow("belongs to another of the provider's accounts");
});

test("a replayed answer, a replayed code and a wrong issuer are refused", async () => {
  const { ctx, provider, authorize, finish } = await openSso();
  provider.setAccount("ada", ["platform"]);
  provider.faults.issuer = "https://elsewhere.example";
  await expect(authorize("ada")).rejects.toThrow("names another issuer, https://elsewhere.example");
  delete provider.faults.issuer;

  const used = await authorize("ada");
  await finish(used);
  await expect(finish(used)).rejects.toThrow("already used");
  const withOldCode = await authorize("ada");
  withOldCode.url.searchParams.set("code", used.url.searchParams.get("code")!);
  await expect(finish(withOldCode)).rejects.toThrow("refused the code");
  const fromElsewhere = await authorize("ada");
  fromElsewhere.url.searchParams.set("iss", "https://elsewhere.example");
  await expect(finish(fromElsewhere)).rejects.toThrow("another provider");
  await expect(finish({ ...(await authorize("ada")), headers: {} })).rejects.toThrow(
    "another browser",
  );
  expect(await ctx.db.session.count()).toBe(1);
});

test("a sign-in is fresh only if the provider really asked the person", async () => {
  const { provider, signOn } = await openSso();
  provider.setAccount("ada", ["on-call"]);
  const jar = new Map();
  const isFresh = async (options) =>
    proofLeftMs((await (await signOn("ada", { jar, ...options }))())!, "sign-in") > 0;
  await isFresh({});
  expect([await isFresh({}), provider.logins()]).toEqual([false, 1]);
  expect([await isFresh({ isFresh: true }), provider.logins()]).toEqual([true, 2]);
});

test("with passwords off, a link from the server is the way back in, once and for an hour", async () => {
  const { ctx, admin, provider, signOn } = await openSso({ BELAY_PASSWORDS: "off" });
  const email = "ada@example.com";
  await expect(signIn(ctx, new Headers(), { email, password })).rejects.toThrow("turned off");
  await expect(invite(ctx, admin, { email, role: "viewer" })).rejects.toThrow("turned off");
  provider.setAccount("ada", ["staff"]);
  await signOn("ada");
  await provider.close();

  const token = (await createSignInLink(ctx, email, true)).split("/").at(-1);
  const session = asHeaders(await redeemSignInLink(ctx, { token }));
  expect(await findActor(ctx, session)).toMatchObject({ name: "ada", role: "admin" });
  await expect(redeemSignInLink(ctx, { token })).rejects.toThrow("was used");
  travel(HOUR_MS + 1000);
  expect(await findActor(ctx, session)).toBeNull();
});

const SET = {
  BELAY_OIDC_ISSUER: "https://id.example/",
  BELAY_OIDC_CLIENT_ID: "b",
  BELAY_OIDC_ADMINS: "a",
};

test.each([
  [{ BELAY_PASSWORDS: "off" }, "BELAY_OIDC_ISSUER must name a provider"],
  [{ BELAY_PASSWORDS: "of" }, "BELAY_PASSWORDS must be on or off"],
  [{ ...SET, BELAY_OIDC_ISSUER: "http://id.example" }, "starts with https://"],
  [{ ...SET, BELAY_OIDC_CLIENT_ID: " " }, "BELAY_OIDC_CLIENT_ID must be"],
  [{ ...SET, BELAY_OIDC_ADMINS: "" }, "BELAY_OIDC_ADMINS must name"],
])("%j stops the start", (env, words) => {
  expect(() => readSignOnSettings(env)).toThrow(words);
});
