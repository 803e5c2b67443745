// What an OpenID provider says about itself, and about a person.
import { z } from "zod";
import { BelayError, fieldsOf, messageOf, systemCode } from "@/lib/base";
import { emailInput } from "./inputs";
import type { SsoSettings } from "./sign-on-settings";

const ANSWER_MS = 10_000;

export interface Identity {
  /** With the issuer, as another provider may give the same subject to someone else. */
  accountId: string;
  email?: string;
  isEmailVerified: boolean;
  name?: string;
  groups: string[];
  /** When they last typed a password or the like there. The epoch, if the provider does not say. */
  provedAt: Date;
}

const discovery = z.object({
  issuer: z.string(),
  userinfo_endpoint: z.url().optional(),
  token_endpoint_auth_methods_supported: z.array(z.string()).default(["client_secret_basic"]),
});

export type Discovery = z.output<typeof discovery> & { url: string };

/** better-auth believes whichever issuer the document names, so that is checked here. */
export async function discover({ issuer }: SsoSettings): Promise<Discovery> {
  const url = `${issuer}/.well-known/openid-configuration`;
  const { data } = discovery.safeParse(await getJson(url));
  if (data?.issuer.replace(/\/$/, "") === issuer) return { ...data, url };
  const found = data ? `names another issuer, ${data.issuer}` : "describes no OpenID provider";
  throw new BelayError("unavailable", `${url} ${found}. Check BELAY_OIDC_ISSUER.`);
}

/** The ID token must already be verified. Many providers leave the address or the groups out of it. */
export async function readIdentity(
  { issuer, groupsClaim, trustsEmail }: SsoSettings,
  { userinfo_endpoint: userInfoUrl }: Discovery,
  { idToken, accessToken }: { idToken: string; accessToken?: string },
): Promise<Identity> {
  const signed = fieldsOf(
    JSON.parse(Buffer.from(idToken.split(".")[1] ?? "", "base64url").toString()),
  );
  const isWhole = signed.email !== undefined && signed[groupsClaim] !== undefined;
  const asked =
    isWhole || !userInfoUrl ? signed : fieldsOf(await getJson(userInfoUrl, accessToken));
  if (typeof signed.sub !== "string" || asked.sub !== signed.sub)
    throw new BelayError("forbidden", "The provider's answers are not about one person.");

  const claims = { ...asked, ...signed };
  // Whether an address is verified counts only from where the address itself comes.
  const { email, email_verified: verified = trustsEmail } = signed.email ? signed : asked;
  return {
    accountId: `${issuer} ${signed.sub}`,
    email: emailInput.safeParse(email).data,
    isEmailVerified: String(verified) === "true",
    name: z.string().trim().min(1).safeParse(claims.name).data?.slice(0, 80),
    groups: [claims[groupsClaim]].flat().filter((it) => typeof it === "string"),
    provedAt: new Date(Math.min(Date.now(), (Number(signed.auth_time) || 0) * 1000)),
  };
}

async function getJson(url: string, bearer?: string): Promise<unknown> {
  try {
    const headers = bearer ? { authorization: `Bearer ${bearer}` } : undefined;
    const response = await fetch(url, { headers, signal: AbortSignal.timeout(ANSWER_MS) });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.json();
  } catch (error) {
    const why = systemCode((error as Error).cause) ?? messageOf(error);
    throw new BelayError("unavailable", `The provider did not answer at ${url} (${why}).`);
  }
}
