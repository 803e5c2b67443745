"use server";

import { setImmediate, setTimeout } from "node:timers/promises";
import { refresh } from "next/cache";
import { after } from "next/server";
import { requireCaller } from "@/app/_lib/caller";
import { oneAtATime } from "@/lib/base";

/** A slow page, or a slow reader, holds up the next for no longer. */
const LONGEST_TURN_MS = 100;

const inTurn = oneAtATime();

/** Unlike `router.refresh`, a failure of this can be caught: that one leaves for an error page. */
export async function refreshAction(): Promise<void> {
  await requireCaller();
  await takeTurn();
  refresh();
}

/** Every open page asks at once. One at a time, they leave room for the worker and for clicks. */
function takeTurn(): Promise<void> {
  const rendered = new Promise<void>((resolve) => after(resolve));
  return new Promise((begin) => {
    void inTurn(async () => {
      await setImmediate();
      begin();
      await Promise.race([rendered, setTimeout(LONGEST_TURN_MS)]);
    });
  });
}
