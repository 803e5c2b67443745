"use server";

import { formAction } from "@/app/_lib/act";
import { revokeKey } from "@/lib/operations/access";
import { createKey } from "@/lib/team/auth";

export const createKeyAction = formAction(createKey, "hostIds");
export const revokeKeyAction = formAction(revokeKey);
