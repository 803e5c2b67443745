"use server";

import { dataAction } from "@/app/_lib/act";
import { previewCommand } from "@/lib/policy/assessment";

export const checkAction = dataAction(previewCommand);
