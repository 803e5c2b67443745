"use server";

// The only actions open to someone who is signed out. A password or a link is their authority.
import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { explained } from "@/app/_lib/act";
import { ownPath, setCookies } from "@/app/_lib/session";
import type { ActionResult } from "@/components/ui";
import { getContext } from "@/lib/platform/context";
import { redeemLink, redeemSignInLink, signIn, signOut } from "@/lib/team/auth";

export async function signInAction(form: FormData): Promise<ActionResult> {
  return explained(async () => {
    await startSession(Object.fromEntries(form));
    redirect(ownPath(form.get("next")));
  });
}

export async function redeemLinkAction(form: FormData): Promise<ActionResult> {
  return explained(async () => {
    const email = await redeemLink(getContext(), Object.fromEntries(form));
    await startSession({ email, password: form.get("password") });
    redirect("/overview");
  });
}

export async function redeemSignInLinkAction(form: FormData): Promise<ActionResult> {
  return explained(async () => {
    await setCookies(await redeemSignInLink(getContext(), Object.fromEntries(form)));
    redirect("/overview");
  });
}

export async function signOutAction(): Promise<ActionResult> {
  await signOut(getContext(), await headers());
  redirect("/sign-in");
}

async function startSession(credentials: unknown): Promise<void> {
  await setCookies(await signIn(getContext(), await headers(), credentials));
}
