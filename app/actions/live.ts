"use server";

import { refresh } from "next/cache";
import { requireCaller } from "@/app/_lib/caller";

/** Unlike `router.refresh`, a failure of this can be caught: that one leaves for an error page. */
export async function refreshAction(): Promise<void> {
  await requireCaller();
  refresh();
}
