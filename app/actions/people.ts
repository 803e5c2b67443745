"use server";

import { formAction } from "@/app/_lib/act";
import { changeUser } from "@/lib/operations/access";
import { invite, revokeInvite } from "@/lib/team/auth";

export const inviteAction = formAction(invite);
export const revokeInviteAction = formAction(revokeInvite);
export const changeUserAction = formAction(changeUser);
