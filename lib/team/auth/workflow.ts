import type { z } from "zod";
import { parseInput } from "@/lib/base";
import type { Role, Store, Tx } from "@/lib/platform/db";
import { type Actor, requireRole } from "./roles";

type Work<Input, Result> = (tx: Tx, actor: Actor, input: Input) => Promise<Result>;
type Workflow<Result> = (store: Store, actor: Actor, input: unknown) => Promise<Result>;

/** Makes workflows that check the role, parse their input, and then work in one transaction. */
function workflowsFor(
  role: Role,
): <In, Out>(schema: z.ZodType<In>, work: Work<In, Out>) => Workflow<Out> {
  return (schema, work) => async (store, actor, input) => {
    requireRole(actor, role);
    const parsed = parseInput(schema, input);
    return store.transact((tx) => work(tx, actor, parsed));
  };
}

export const forApprover = workflowsFor("approver");
export const forAdmin = workflowsFor("admin");
