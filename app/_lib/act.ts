import { refresh } from "next/cache";
import { unstable_rethrow } from "next/navigation";
import type { ActionResult } from "@/components/ui/action-form";
import { asExpected } from "@/lib/base/errors";
import type { Context } from "@/lib/platform/context";
import type { Actor } from "@/lib/team/auth";
import { requireCaller } from "./caller";

type Input = Record<string, unknown>;

/** The body of a signed-in person's server action. The verb checks the role and the input. */
export function act(
  form: FormData,
  verb: (ctx: Context, actor: Actor, input: Input) => Promise<unknown>,
): Promise<ActionResult> {
  return explained(async () => {
    const { ctx, actor } = await requireCaller();
    const value = await verb(ctx, actor, Object.fromEntries(form));
    refresh();
    return typeof value === "string" ? { value } : {};
  });
}

export type Answered<Answer> = { answer?: Answer; error?: string };

/** The same for an action that a page calls as a function, and that gives it data. */
export function answer<Answer>(
  input: unknown,
  verb: (ctx: Context, actor: Actor, input: unknown) => Promise<Answer>,
): Promise<Answered<Answer>> {
  return explained(async () => {
    const { ctx, actor } = await requireCaller();
    return { answer: await verb(ctx, actor, input) };
  });
}

/** The one place where errors become words for a form. */
export async function explained<T>(work: () => Promise<T>): Promise<T | { error: string }> {
  try {
    return await work();
  } catch (error) {
    unstable_rethrow(error);
    const expected = asExpected(error);
    if (expected) return { error: expected.message };
    console.error(error);
    return { error: "Belay could not do this. The cause is in its log; `belay doctor` may help." };
  }
}
