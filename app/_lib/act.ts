import { refresh } from "next/cache";
import { redirect, unstable_rethrow } from "next/navigation";
import type { ActionResult } from "@/components/ui";
import { asExpected } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import type { Actor } from "@/lib/team/auth";
import { requireCaller } from "./caller";

type Input = Record<string, unknown>;

/** A workflow. It checks the role and the input itself. */
type Verb<Given, Result> = (ctx: Context, actor: Actor, input: Given) => Promise<Result>;

export type Answered<Answer> = { answer?: Answer; error?: string };

/** A form's server action, for someone who is signed in. `lists` names its fields with several values. */
export function formAction(
  verb: Verb<Input, unknown>,
  ...lists: string[]
): (form: FormData) => Promise<ActionResult> {
  return (form) =>
    explained(async () => {
      const { ctx, actor } = await requireCaller();
      const input: Input = Object.fromEntries(form);
      for (const name of lists) input[name] = form.getAll(name);
      const value = await verb(ctx, actor, input);
      refresh();
      return typeof value === "string" ? { value } : {};
    });
}

/** The same for an action that a page calls as a function, and that gives it data. */
export function dataAction<Answer>(
  verb: Verb<unknown, Answer>,
): (input: unknown) => Promise<Answered<Answer>> {
  return (input) =>
    explained(async () => {
      const { ctx, actor } = await requireCaller();
      return { answer: await verb(ctx, actor, input) };
    });
}

/** Goes on to the page of what `create` has made, such as `/runs/7`. */
export function thenOpen(list: string, create: Verb<Input, number>): Verb<Input, never> {
  return async (...call) => redirect(`${list}/${await create(...call)}`);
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
