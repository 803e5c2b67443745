// Small models are sure of themselves and no better than chance, so a verifier must earn its say.
import { answersRightly, PASS_MARK, QUESTIONS, TRIAL_VERSION } from "@/lib/agents/advisers";
import type { Context } from "@/lib/platform/context";
import { type Qualification, recordEvent, type Tx } from "@/lib/platform/db";
import { giveWay } from "@/lib/platform/jobs";
import { type OpenModel, unlessAborted } from "@/lib/platform/models";
import { metered } from "@/lib/team/spend";

export function readQualification(tx: Tx, modelDigest: string): Promise<Qualification | null> {
  return tx.qualification.findFirst({ where: { modelDigest, testVersion: TRIAL_VERSION } });
}

/** The model's score, from the test that it sits once. Callers who come meanwhile share the sitting. */
export async function qualify(
  ctx: Context,
  model: OpenModel,
  { again, signal }: { again?: boolean; signal?: AbortSignal } = {},
): Promise<Qualification> {
  const known = !again && (await readQualification(ctx.db, model.digest));
  if (known) return known;

  let sitting = ctx.qualifying.get(model.digest);
  if (!sitting) {
    sitting = sit(ctx, model, signal).finally(() => {
      ctx.qualifying.delete(model.digest);
      ctx.announce("state");
    });
    ctx.qualifying.set(model.digest, sitting);
    ctx.announce("state");
  }
  return unlessAborted(sitting, signal);
}

async function sit(ctx: Context, model: OpenModel, signal?: AbortSignal): Promise<Qualification> {
  const candidate = metered(
    ctx,
    { tier: 2, purpose: "evaluation", taskType: "verifier test" },
    model,
  );
  let right = 0;
  for (const question of QUESTIONS) {
    await giveWay(ctx.db, signal);
    if (await answersRightly(candidate, question, signal)) right += 1;
  }

  const key = { modelDigest: model.digest, testVersion: TRIAL_VERSION };
  const score = { model: model.name, right, total: QUESTIONS.length, passed: right >= PASS_MARK };
  return ctx.transact(async (tx) => {
    await recordEvent(tx, { type: "verifier.tested", data: score });
    return tx.qualification.upsert({
      where: { modelDigest_testVersion: key },
      create: { ...key, ...score },
      update: { ...score, at: new Date() },
    });
  });
}

declare module "@/lib/platform/context" {
  interface Context {
    /** The verifier's tests under way, by model digest. */
    qualifying: Map<string, Promise<Qualification>>;
  }
}
