// A real OpenID provider on loopback. Its login page asks only for a name.
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";
import { serveLoopback } from "./loopback";

const LOGIN_PAGE = `<!doctype html><title>Provider</title><form method="post">
  <label>Account <input name="account"></label><button>Continue</button></form>`;

export async function startProvider(belayUrl: string) {
  /** Each account's claims, which a test may change. */
  const accounts: Record<string, object> = {};
  /** While `issuer` is set, the discovery document names that one. */
  const faults: { issuer?: string } = {};
  let logins = 0;

  const server = await serveLoopback(async (request, response) => {
    if (faults.issuer && request.url?.includes(".well-known"))
      return void response.end(JSON.stringify({ issuer: faults.issuer }));
    if (!request.url?.startsWith("/interaction/")) return provider.callback()(request, response);
    if (request.method === "GET")
      return void response.setHeader("content-type", "text/html").end(LOGIN_PAGE);
    const accountId = new URLSearchParams(await text(request)).get("account");
    logins += 1;
    await provider.interactionFinished(request, response, { login: { accountId } });
  });
  const callback = `${belayUrl}/api/auth/callback/sso`;
  const provider = new Provider(server.url, {
    clients: [{ client_id: "belay", client_secret: "a secret", redirect_uris: [callback] }],
    claims: { email: ["email", "email_verified"], profile: ["name"], groups: ["groups"] },
    cookies: { keys: ["for tests"] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
    async loadExistingGrant({ oidc }) {
      const grant = new provider.Grant({ clientId: "belay", accountId: oidc.session.accountId });
      grant.addOIDCScope("openid email profile groups");
      await grant.save();
      return grant;
    },
  });

  return {
    ...server,
    faults,
    logins: () => logins,
    setAccount(name: string, groups: string[], claims = {}) {
      accounts[name] = {
        name,
        email: `${name}@example.com`,
        email_verified: true,
        groups,
        ...claims,
      };
    },
    env: {
      BELAY_OIDC_ISSUER: server.url,
      BELAY_OIDC_CLIENT_ID: "belay",
      BELAY_OIDC_CLIENT_SECRET: "a secret",
      BELAY_OIDC_ADMINS: "platform",
      BELAY_OIDC_APPROVERS: "on-call, dbas",
      BELAY_OIDC_AUDITORS: "audit",
      BELAY_OIDC_VIEWERS: "staff",
    },
  };
}
