import { z } from "zod";
import { typedText, wholeNumber } from "@/lib/base";
import { chooseForTask, packWithoutModel } from "@/lib/engine/rules";
import {
  answerHook,
  hookAnswer,
  hookRequest,
  syncAnswer,
  syncHook,
  syncRequest,
} from "@/lib/operations/hooks";
import { goalInput } from "@/lib/operations/runs";
import type { Context } from "@/lib/platform/context";
import { getHostNamed } from "@/lib/platform/db";
import { checkOnHost, MAX_COMMAND_CHARACTERS } from "@/lib/policy/assessment";
import { getExternalHost } from "@/lib/policy/hosts";
import { rulesInForce } from "@/lib/policy/rulebook";
import { type Caller, requireHost } from "@/lib/team/auth";
import { type Route, route, SENDERS } from "../route";
import { checkShape, rulesShape, toCheck } from "../shapes";

export const hostName = typedText("host", 100).describe("The host's name, such as `practice`.");

export const CHECK_ROUTES: Route[] = [
  route({
    method: "POST",
    path: "/checks",
    summary: "Ask the guard about a command, with nothing run or stored",
    roles: SENDERS,
    keepsToHosts: true,
    input: z.object({ host: hostName, command: typedText("command", MAX_COMMAND_CHARACTERS) }),
    output: checkShape,
    async answer({ ctx, caller, input: { host, command } }) {
      const { id: hostId } = await getHostNamed(ctx.db, host, caller.hostIds);
      return toCheck(await checkOnHost(ctx, { hostId, command }));
    },
  }),
  route({
    method: "GET",
    path: "/rules",
    summary: "Get the rules that a task needs on a host, as a prompt",
    roles: SENDERS,
    keepsToHosts: true,
    input: z.object({
      host: hostName,
      task: goalInput,
      budget: wholeNumber("budget", 1, 1_000_000).default(4000).describe("In tokens."),
    }),
    output: rulesShape,
    async answer({ ctx, caller, input: { host, task, budget } }) {
      const { rules } = await rulesInForce(ctx, await getHostNamed(ctx.db, host, caller.hostIds));
      return packWithoutModel(chooseForTask(rules, task), budget);
    },
  }),
  route({
    method: "POST",
    path: "/hooks",
    summary: "Ask whether an agent may run a command itself. `belay hook` calls this.",
    // This key lies where the agent can read it, so it must not be one that can approve.
    roles: ["agent"],
    keepsToHosts: true,
    input: hookRequest,
    output: hookAnswer,
    answer: async ({ ctx, caller, input }) => answerHook(ctx, await asHook(ctx, caller), input),
  }),
  route({
    method: "POST",
    path: "/hooks/sync",
    summary:
      "Record what a hook decided by itself, and get the team's rules. `belay hook` calls this.",
    roles: ["agent"],
    keepsToHosts: true,
    input: syncRequest,
    output: syncAnswer,
    answer: async ({ ctx, caller, input }) => syncHook(ctx, await asHook(ctx, caller), input),
  }),
];

async function asHook({ db }: Context, caller: Caller): Promise<Caller> {
  if (caller.hostIds) requireHost(caller, await getExternalHost(db));
  return caller;
}
