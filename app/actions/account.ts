"use server";

import { headers } from "next/headers";
import { redirect } from "next/navigation";
import { dataAction, formAction } from "@/app/_lib/act";
import { setCookies } from "@/app/_lib/session";
import {
  addPasskey,
  askForPasskey,
  beginPasskey,
  changePassword,
  confirmPasskey,
  removePasskey,
} from "@/lib/team/auth";

export const changePasswordAction = formAction(async (ctx, actor, input) => {
  await setCookies(await changePassword(ctx, actor, await headers(), input));
  // This request's own cookie has just been ended, so the page is loaded anew.
  redirect("/account?changed");
});
export const beginPasskeyAction = dataAction(beginPasskey);
export const addPasskeyAction = dataAction(addPasskey);
export const removePasskeyAction = formAction(removePasskey);
export const askForPasskeyAction = dataAction(askForPasskey);
export const confirmPasskeyAction = dataAction(confirmPasskey);
