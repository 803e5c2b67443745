// A hook's regular visit: it leaves its records, and takes what it needs to decide without Belay.
import { setImmediate } from "node:timers/promises";
import type { Context } from "@/lib/platform/context";
import type { Requester } from "@/lib/platform/db";
import { getExternalHost } from "@/lib/policy/hosts";
import { type SharedRules, shareRules } from "@/lib/policy/rulebook";
import { mayBreakGlass, pausedBy } from "@/lib/team/settings";
import { hookRecord, type SyncAnswer, type SyncRequest } from "./call";
import { seeAgent } from "./session";
import { storeCall } from "./store-call";
import { storeResult } from "./store-result";

export async function syncHook(
  ctx: Context,
  by: Requester,
  request: SyncRequest,
): Promise<SyncAnswer> {
  const { db } = ctx;
  const { rulesVersion, records } = request;
  await db.$transaction((tx) => seeAgent(tx, request, { keyName: by.key?.name, rulesVersion }));
  // One transaction each, so that a backlog never keeps an approval from the write lock.
  for (const sent of records) {
    const { data: record } = hookRecord.safeParse(sent);
    if (!record) continue;
    await db.$transaction((tx) =>
      record.type === "call" ? storeCall(tx, by, record) : storeResult(tx, by, record),
    );
    await setImmediate();
  }
  // Every open page renders again at this, so an idle agent does not cause it.
  if (records.length > 0) ctx.announce("state");

  const rules = await readTeamRules(ctx);
  return {
    rulesVersion: rules?.version ?? null,
    rules: rules?.version === rulesVersion ? undefined : rules?.sources,
    pausedBy: await pausedBy(db),
    mayBreakGlass: await mayBreakGlass(db),
  };
}

/** Undefined until an admin names their file. */
export async function readTeamRules(ctx: Context): Promise<SharedRules | undefined> {
  const host = await getExternalHost(ctx.db);
  return host.rulesFile ? shareRules(ctx, host) : undefined;
}
