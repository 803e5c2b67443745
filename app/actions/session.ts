"use server";

// The only actions open to someone who is signed out. A password or a link is their authority.
import { parseSetCookieHeader, toCookieOptions } from "better-auth/cookies";
import { cookies, headers } from "next/headers";
import { redirect } from "next/navigation";
import { explained } from "@/app/_lib/act";
import type { ActionResult } from "@/components/ui";
import { getContext } from "@/lib/platform/context";
import { redeemLink, signIn, signOut } from "@/lib/team/auth";

/** A path of this site. `//host` and `/\host` lead elsewhere. */
const OWN_PATH = /^\/(?![/\\])[!-~]*$/;

export async function signInAction(form: FormData): Promise<ActionResult> {
  return explained(async () => {
    await startSession(Object.fromEntries(form));
    const next = String(form.get("next"));
    redirect(OWN_PATH.test(next) ? next : "/");
  });
}

export async function redeemLinkAction(form: FormData): Promise<ActionResult> {
  return explained(async () => {
    const email = await redeemLink(getContext(), Object.fromEntries(form));
    await startSession({ email, password: form.get("password") });
    redirect("/");
  });
}

export async function signOutAction(): Promise<ActionResult> {
  await signOut(getContext(), await headers());
  redirect("/sign-in");
}

async function startSession(credentials: unknown): Promise<void> {
  const jar = await cookies();
  for (const header of await signIn(getContext(), await headers(), credentials)) {
    for (const [name, cookie] of parseSetCookieHeader(header)) {
      jar.set(name, cookie.value, toCookieOptions(cookie));
    }
  }
}
