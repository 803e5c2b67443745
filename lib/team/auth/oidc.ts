// Single sign-on. better-auth does the protocol: state, PKCE, nonce and the ID token's signature.
import { AsyncLocalStorage } from "node:async_hooks";
import type { BetterAuthOptions } from "better-auth";
import { betterAuth } from "better-auth/minimal";
import { BelayError } from "@/lib/base";
import { discover, type Identity, readIdentity } from "./oidc-claims";
import { CLIENT_ADDRESS_HEADER } from "./policy";
import type { SsoSettings } from "./sign-on-settings";

/** It ends the address that the provider sends people back to, /api/auth/callback/sso. */
export const SSO_PROVIDER_ID = "sso";
const FAILED = "/sign-in/failed";

/** Makes sure that the person has an account with this identity, or throws why not. Returns its email. */
type Admit = (identity: Identity) => Promise<string>;

export interface Redirect {
  location: string;
  cookies: string[];
}

export interface Provider {
  settings: SsoSettings;
  /** With `isFresh`, the provider is told to ask the person again, even if it remembers them. */
  start(request: Request, next: string, isFresh: boolean): Promise<Redirect>;
  finish(request: Request, admit: Admit): Promise<Redirect>;
}

type Options = BetterAuthOptions & { baseURL: string };
type Handler = (request: Request) => Promise<Response>;

const REFUSALS: Record<string, string> = {
  state_mismatch: "This sign-in was already used, took too long, or began in another browser.",
  issuer_mismatch: "The answer came from another provider than the one that Belay trusts.",
  invalid_code:
    "The provider refused the code. It was already used, or the client's secret is wrong.",
  unable_to_get_user_info: "The provider's ID token is not valid for Belay.",
  access_denied: "The provider did not let you in.",
  invalid_scope: "The provider does not know a scope that Belay asks for. Set BELAY_OIDC_SCOPES.",
};

export function createProvider(settings: SsoSettings, options: Options): Provider {
  // better-auth's hooks are set once, and this tells them which sign-in they are called for.
  const signIns = new AsyncLocalStorage<{ admit: Admit; provedAt?: Date }>();
  let opening: Promise<Handler> | undefined;

  async function open(): Promise<Handler> {
    const { genericOAuth } = await import("better-auth/plugins/generic-oauth");
    const found = await discover(settings);
    const { clientId, clientSecret, scopes, sessionHours } = settings;
    const takesBasic = found.token_endpoint_auth_methods_supported.includes("client_secret_basic");
    const plugin = genericOAuth({
      config: [
        {
          ...{ providerId: SSO_PROVIDER_ID, clientId, clientSecret, scopes },
          discoveryUrl: found.url,
          authentication: clientSecret && takesBasic ? "basic" : "post",
          requireIdTokenVerification: true,
          disableSignUp: true,
          accountSubject: ({ profile }) => String(profile.id),
          async getUserInfo({ idToken, accessToken }) {
            const signIn = signIns.getStore();
            // Without an ID token, better-auth has verified nothing.
            if (!idToken || !signIn) return null;
            const identity = await readIdentity(settings, found, { idToken, accessToken });
            signIn.provedAt = identity.provedAt;
            return {
              id: identity.accountId,
              email: await signIn.admit(identity),
              emailVerified: true,
            };
          },
        },
      ],
    });
    const withProof = async (): Promise<{ data: object }> => ({
      data: { provedAt: signIns.getStore()?.provedAt ?? new Date(0) },
    });
    return betterAuth({
      ...options,
      session: { ...options.session, expiresIn: sessionHours * 3600 },
      // Belay links accounts itself, and keeps none of the provider's tokens.
      account: { accountLinking: { enabled: false }, updateAccountOnSignIn: false },
      databaseHooks: { session: { create: { before: withProof } } },
      onAPIError: { throw: true, errorURL: FAILED },
      plugins: [plugin],
    }).handler;
  }

  /** The provider is first asked when someone signs in, so Belay starts while it is down. */
  async function call(path: string, init: RequestInit): Promise<Response> {
    const handler = await (opening ??= open()).catch((error: unknown) => {
      opening = undefined;
      throw error;
    });
    const response = await handler(new Request(`${options.baseURL}/api/auth${path}`, init));
    if (response.status < 400) return response;
    throw response.status === 429
      ? new BelayError("forbidden", "Too many sign-in attempts. Wait a minute and try again.")
      : new BelayError("unavailable", "The provider cannot be used. Check that it is up.");
  }

  return {
    settings,
    async start({ headers }, next, isFresh) {
      const response = await call("/sign-in/social", {
        method: "POST",
        headers: {
          "content-type": "application/json",
          [CLIENT_ADDRESS_HEADER]: headers.get(CLIENT_ADDRESS_HEADER) ?? "",
        },
        body: JSON.stringify({
          provider: SSO_PROVIDER_ID,
          callbackURL: options.baseURL + next,
          additionalParams: isFresh ? { prompt: "login", max_age: "0" } : undefined,
        }),
      });
      return toRedirect(response);
    },
    async finish({ url, headers }, admit) {
      const path = `/callback/${SSO_PROVIDER_ID}${new URL(url).search}`;
      const redirect = toRedirect(await signIns.run({ admit }, () => call(path, { headers })));
      const { pathname, searchParams } = new URL(redirect.location, options.baseURL);
      if (pathname !== FAILED) return redirect;
      const code = /^\w{0,40}/.exec(searchParams.get("error") ?? "")?.[0] ?? "";
      const known = Object.hasOwn(REFUSALS, code) ? REFUSALS[code] : undefined;
      throw new BelayError("forbidden", known ?? `The sign-in failed (${code}).`);
    },
  };
}

function toRedirect({ headers }: Response): Redirect {
  return { location: headers.get("location") ?? "/", cookies: headers.getSetCookie() };
}
