import { parseSetCookieHeader, toCookieOptions } from "better-auth/cookies";
import { cookies } from "next/headers";
import { isBelayError } from "@/lib/base";
import type { Redirect } from "@/lib/team/auth";

/** Holds why a sign-in failed. In the address, a stranger's link could put any words on the page. */
export const REFUSAL_COOKIE = "belay-refusal";

/** A path of this site, or else its front page. `//host` and `/\host` lead elsewhere. */
export function ownPath(given: unknown): string {
  return typeof given === "string" && /^\/(?![/\\])[!-~]*$/.test(given) ? given : "/overview";
}

/** From a server action, given `Set-Cookie` values. */
export async function setCookies(headers: string[]): Promise<void> {
  const jar = await cookies();
  for (const [name, cookie] of headers.flatMap((it) => [...parseSetCookieHeader(it)]))
    jar.set(name, cookie.value, toCookieOptions(cookie));
}

/** Sends the browser on to the next step of single sign-on, or back to the sign-in page. */
export async function follow(step: Promise<Redirect>): Promise<Response> {
  const { location, cookies: toSet } = await step.catch((error: unknown): Redirect => {
    if (!isBelayError(error)) console.error(error);
    const why = isBelayError(error) ? error.message : "The cause is in Belay's log.";
    const cookie = `${REFUSAL_COOKIE}=${encodeURIComponent([...why].slice(0, 400).join(""))}`;
    return {
      location: "/sign-in?failed",
      cookies: [`${cookie}; Path=/sign-in; Max-Age=60; HttpOnly; SameSite=Lax`],
    };
  });
  const headers = new Headers({ location, "cache-control": "no-store" });
  for (const cookie of toSet) headers.append("set-cookie", cookie);
  return new Response(null, { status: 303, headers });
}
