import { betterAuth } from "better-auth/minimal";
import { prismaAdapter } from "better-auth/adapters/prisma";
import type { PrismaClient } from "@/lib/platform/db";
import { CLIENT_ADDRESS_HEADER, PASSWORD_LENGTH, SIGN_INS_A_MINUTE } from "./policy";

const SESSION_SECONDS = 14 * 86_400;

/** The part of better-auth that Belay uses. Its own HTTP routes are not served. */
export interface Auth {
  /** Answers with the session cookie, or with 401 or 429. */
  signIn(email: string, password: string, clientAddress: string): Promise<Response>;
  findSession(headers: Headers): Promise<{ id: string; userId: string } | null>;
  hashPassword(password: string): Promise<string>;
}

export function createAuth(db: PrismaClient, secret: string, publicUrl: string): Auth {
  const auth = betterAuth({
    baseURL: publicUrl,
    secret,
    // The provider matters only to a search that ignores case, and none is made.
    database: prismaAdapter(db, { provider: "sqlite" }),
    emailAndPassword: {
      enabled: true,
      disableSignUp: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      maxPasswordLength: PASSWORD_LENGTH.max,
    },
    // Pages cannot set cookies, so a session has a fixed life.
    session: { expiresIn: SESSION_SECONDS, disableSessionRefresh: true },
    rateLimit: {
      enabled: true,
      customRules: { "/sign-in/email": { window: 60, max: SIGN_INS_A_MINUTE } },
    },
    advanced: {
      // Cookies ignore the port, and two Belays on one machine must not sign each other out.
      cookiePrefix: `belay${new URL(publicUrl).port}`,
      useSecureCookies: publicUrl.startsWith("https:"),
      ipAddress: { ipAddressHeaders: [CLIENT_ADDRESS_HEADER] },
    },
    telemetry: { enabled: false },
    logger: { disabled: true },
  });

  return {
    // Through the handler, as direct calls skip the rate limit.
    signIn: (email, password, clientAddress) =>
      auth.handler(
        new Request(`${publicUrl}/api/auth/sign-in/email`, {
          method: "POST",
          headers: { "content-type": "application/json", [CLIENT_ADDRESS_HEADER]: clientAddress },
          body: JSON.stringify({ email, password }),
        }),
      ),
    findSession: async (headers) => (await auth.api.getSession({ headers }))?.session ?? null,
    hashPassword: async (password) => (await auth.$context).password.hash(password),
  };
}

declare module "@/lib/platform/context" {
  interface Context {
    auth: Auth;
  }
}
