"use server";

import { formAction } from "@/app/_lib/act";
import { addChannel, removeChannel, testChannel } from "@/lib/team/notifications";

export const addChannelAction = formAction(addChannel);
export const testChannelAction = formAction(testChannel);
export const removeChannelAction = formAction(removeChannel);
