import type { BetterAuthOptions, BetterAuthPlugin } from "better-auth";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { createAuthEndpoint } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { betterAuth } from "better-auth/minimal";
import { z } from "zod";
import { HOUR_MS } from "@/lib/base";
import type { PrismaClient } from "@/lib/platform/db";
import { createProvider, type Provider } from "./oidc";
import { CLIENT_ADDRESS_HEADER, PASSWORD_LENGTH, SIGN_INS_A_MINUTE } from "./policy";
import type { SignOnSettings } from "./sign-on-settings";

const SESSION_SECONDS = 14 * 86_400;

/** The part of better-auth that Belay uses. Its own HTTP routes are not served. */
export interface Auth {
  hasPasswords: boolean;
  /** Set where there is single sign-on. */
  provider?: Provider;
  /** Answers with the session cookie, or with 401 or 429. */
  signIn(email: string, password: string, clientAddress: string): Promise<Response>;
  /** Answers with the cookie of a session that lasts an hour. It asks for nothing. */
  letIn(userId: string): Promise<Response>;
  findSession(headers: Headers): Promise<{ id: string; userId: string } | null>;
  hashPassword(password: string): Promise<string>;
}

const LET_IN = {
  id: "let-in",
  endpoints: {
    letIn: createAuthEndpoint(
      "/let-in",
      { method: "POST", body: z.object({ userId: z.string() }), metadata: { SERVER_ONLY: true } },
      async (call) => {
        const { internalAdapter } = call.context;
        const user = await internalAdapter.findUserById(call.body.userId);
        if (!user) throw call.error("NOT_FOUND");
        const life = { expiresAt: new Date(Date.now() + HOUR_MS), provedAt: new Date() };
        const session = await internalAdapter.createSession(user.id, false, life, true);
        await setSessionCookie(call, { session, user });
      },
    ),
  },
} satisfies BetterAuthPlugin;

export function createAuth(
  db: PrismaClient,
  secret: string,
  publicUrl: string,
  { hasPasswords, sso }: SignOnSettings,
): Auth {
  const options = {
    baseURL: publicUrl,
    secret,
    // The provider matters only to a search that ignores case, and none is made.
    database: prismaAdapter(db, { provider: "sqlite" }),
    session: {
      expiresIn: SESSION_SECONDS,
      // Pages cannot set cookies, so a session has a fixed life.
      disableSessionRefresh: true,
      additionalFields: { provedAt: { type: "date", required: false, input: false } },
    },
    rateLimit: {
      enabled: true,
      customRules: { "/sign-in/*": { window: 60, max: SIGN_INS_A_MINUTE } },
    },
    advanced: {
      // Cookies ignore the port, and two Belays on one machine must not sign each other out.
      cookiePrefix: `belay${new URL(publicUrl).port}`,
      useSecureCookies: publicUrl.startsWith("https:"),
      ipAddress: { ipAddressHeaders: [CLIENT_ADDRESS_HEADER] },
    },
    telemetry: { enabled: false },
    logger: { disabled: true },
  } satisfies BetterAuthOptions;
  const auth = betterAuth({
    ...options,
    emailAndPassword: {
      enabled: hasPasswords,
      disableSignUp: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      maxPasswordLength: PASSWORD_LENGTH.max,
    },
    plugins: [LET_IN],
  });

  return {
    hasPasswords,
    provider: sso && createProvider(sso, options),
    // Through the handler, as direct calls skip the rate limit.
    signIn: (email, password, clientAddress) =>
      auth.handler(
        new Request(`${publicUrl}/api/auth/sign-in/email`, {
          method: "POST",
          headers: { "content-type": "application/json", [CLIENT_ADDRESS_HEADER]: clientAddress },
          body: JSON.stringify({ email, password }),
        }),
      ),
    letIn: (userId) => auth.api.letIn({ body: { userId }, asResponse: true }),
    findSession: async (headers) => (await auth.api.getSession({ headers }))?.session ?? null,
    hashPassword: async (password) => (await auth.$context).password.hash(password),
  };
}

declare module "@/lib/platform/context" {
  interface Context {
    auth: Auth;
  }
}
