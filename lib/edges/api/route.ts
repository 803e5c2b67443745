import { z } from "zod";
import { wholeNumber } from "@/lib/base";
import type { Context } from "@/lib/platform/context";
import type { KeyRole } from "@/lib/platform/db";
import type { Caller } from "@/lib/team/auth";

export const ANY_ROLE: KeyRole[] = ["agent", "viewer", "approver", "admin"];
export const READERS: KeyRole[] = ["viewer", "approver", "admin"];
export const SENDERS: KeyRole[] = ["agent", "approver", "admin"];
export const DECIDERS: KeyRole[] = ["approver", "admin"];

/** One operation under /api/v1. It is served and documented from this alone. */
export interface Route<Input extends z.ZodType = z.ZodType, Output extends z.ZodType = z.ZodType> {
  method: "GET" | "POST";
  /** `{id}` stands for a row's id. */
  path: string;
  summary: string;
  roles: KeyRole[];
  /** The query of a GET, or the body of a POST. */
  input: Input;
  /** Fields that it does not name are left out of the answer. */
  output: Output;
  takesIdempotencyKey?: boolean;
  /** For a sender that cannot be told to slow down, and has a limit of its own. */
  hasNoRateLimit?: boolean;
  /** It holds a key to the hosts that it is limited to. Any other route refuses such a key. */
  keepsToHosts?: boolean;
  answer(request: {
    ctx: Context;
    caller: Caller;
    id: number;
    input: z.output<Input>;
  }): Promise<z.input<Output>>;
}

export function route<Input extends z.ZodType, Output extends z.ZodType>(
  definition: Route<Input, Output>,
): Route {
  return definition as Route;
}

export const nothing = z.object({});
export const time = z.iso.datetime();

export const paging = z.object({
  cursor: wholeNumber("cursor", 1, 2 ** 31 - 1)
    .optional()
    .describe("The `next` of the page before."),
  limit: wholeNumber("limit", 1, 100).default(50),
});

export const nextPage = z.string().nullable().describe("Null on the last page.");

export function toCursor(id: number | undefined): string | null {
  return id === undefined ? null : String(id);
}
