// Belay cannot check a hook's command again. So its waiver opens a run that waits for the agent,
// whose hook checks the command without that statement.
import { BelayError } from "@/lib/base";
import type { Source } from "@/lib/engine/rules";
import type { Config } from "@/lib/platform/context";
import { type HookCall, recordEvent, type Run, type Step, type Tx } from "@/lib/platform/db";
import type { Actor } from "@/lib/team/auth";
import { callKeyOf, waivedKeyOf } from "./call-key";
import { proposeStep } from "./propose";
import { requireRoom } from "./room";

interface DeniedCall {
  step: Step;
  run: Run;
  call: HookCall;
  rule: Source & { statement: string };
  reason: string;
}

/** Returns the new run's id. */
export async function waiveCall(
  tx: Tx,
  config: Config,
  by: Actor,
  { step, run: denied, call, rule, reason }: DeniedCall,
): Promise<number> {
  const { title, hostId, ruleVersion, keyId, keyName } = denied;
  if (ruleVersion === null) {
    const why = "Its hook denied this without asking Belay.";
    throw new BelayError("conflict", `${why} Have the agent try again, and waive that denial.`);
  }
  // The hook can leave out only one statement.
  if (step.replacesId !== null)
    throw new BelayError("forbidden", "One rule was waived already, and another denies it too.");
  const { command } = step;
  const { client, machine, cwd, sessionId, tool, intent, places } = call;
  const openKey = waivedKeyOf(callKeyOf(config.secret, { command, cwd, machine }, keyId));
  const earlier = await tx.run.findFirst({
    where: {
      OR: [{ steps: { some: { replacesId: step.id } } }, { hookCall: { openKey }, endedAt: null }],
    },
    orderBy: { id: "asc" },
  });
  if (earlier) throw new BelayError("conflict", `It was already waived, as run ${earlier.id}.`);
  await tx.hookCall.updateMany({ where: { openKey }, data: { openKey: null } });
  await requireRoom(tx, by, { isHook: true });

  const data = { ...rule, reason };
  const run = await tx.run.create({
    data: {
      kind: "external",
      title,
      hostId,
      status: "working",
      searchText: "",
      requesterId: by.id,
      // An agent may follow only the runs of its own key.
      keyId,
      keyName,
      job: { create: { dueAt: new Date() } },
      hookCall: {
        create: {
          client,
          machine,
          cwd,
          openKey,
          sessionId,
          tool,
          intent,
          places,
          calledAt: new Date(),
        },
      },
      // The hook leaves out the whole statement, so no one constraint has to be told apart.
      waiver: { create: { ...data, position: 0, ruleVersion } },
    },
  });
  await recordEvent(tx, { type: "run.started", data: { title }, runId: run.id, by });
  const again = { position: 1, command, reason: null, citedRules: [], replacesId: step.id, by };
  await proposeStep(tx, config, run, again);
  await recordEvent(tx, { type: "rule.waived", data, runId: run.id, by });
  return run.id;
}
