// The planner for a model that has passed the planner's test. It reads several things a turn, as much
// as its window holds, and then proposes a whole plan.
import { z } from "zod";
import type { Assessment } from "@/lib/engine/guard";
import type { AgendaItem } from "@/lib/platform/db";
import { readReply } from "@/lib/platform/models";
import { assess } from "@/lib/policy/assessment";
import { chooseRules } from "@/lib/policy/rulebook";
import { writeBrief } from "../brief";
import { type Asking, askTwice, sectionsSent } from "../plan";
import type { Next, Planner } from "../planner";
import { findRepeat } from "../repeats";
import { NOTHING_NEW, promptOnRecord } from "../standard";
import type { Batch, Choices, Turn } from "../types";
import { investigatorSchema, type Proposal, toProposal } from "./answer";
import { nextOpeningRead } from "./opening";
import { INVESTIGATOR } from "./voice";

/** After so many reads in a row, it must plan or give up. */
const MOST_READS = 20;

type Check = (command: string) => Promise<Pick<Assessment, "verdict" | "readOnly">>;

export const investigator: Planner = {
  voice: INVESTIGATOR,

  async brief(ctx, situation, chosen) {
    const { history, data = [] } = situation;
    const reads =
      history.length - history.findLastIndex(({ outcome }) => outcome === "changed") - 1;
    const brief = await writeBrief(ctx, situation, chosen);
    return {
      ...brief,
      voice: INVESTIGATOR,
      mayLook: reads < MOST_READS,
      mayPlan: history.length + data.length > 0,
    };
  },

  async next(ctx, request) {
    const { host, rules, task, history, model, journal, signal } = request;
    const check: Check = (command) => assess(ctx, host, rules, command);
    const opening = await nextOpeningRead(ctx, request);
    // Nobody is asked on account of such a read: unless the guard allows it, it is left out.
    if (opening && (await check(opening)).verdict === "allow") {
      const items = [{ command: opening }];
      return { kind: "batch", by: "system", isPlan: false, items, reason: "", citedRules: [] };
    }

    const chosen = await chooseRules(ctx, rules, task);
    const brief = await this.brief(ctx, request, chosen);
    const prompt = await promptOnRecord(request, brief, chosen);
    const asking = {
      model: journal.recording(model),
      prompt,
      signal,
      onRefused: journal.answerRefused,
    };

    const first = await propose(asking, brief, check);
    // A model that only wants to read the same things again has seen all that it is going to.
    const isDone =
      first.kind === "batch" && !first.isPlan && withoutRepeats(first, history).items.length === 0;
    const proposal = isDone ? await propose(asking, { ...brief, mayLook: false }, check) : first;
    if (proposal.kind === "finish") return proposal;
    if (proposal.isPlan) return vet(proposal, history, check);
    const looks = withoutRepeats(proposal, history);
    return looks.items.length > 0 ? looks : NOTHING_NEW;
  },
};

export function propose(asking: Asking, choices: Choices, check: Check): Promise<Proposal> {
  const schema = investigatorSchema(choices, sectionsSent(asking.prompt));
  const onlyReads = async (command: string): Promise<boolean> => (await check(command)).readOnly;
  return askTwice(asking, z.toJSONSchema(schema), (reply) => {
    const reading = readReply(reply, schema);
    return "problem" in reading ? reading : toProposal(reading.answer, onlyReads);
  });
}

function withoutRepeats(looks: Batch, history: Turn[]): Batch {
  return { ...looks, items: looks.items.filter(({ command }) => !findRepeat(command, history)) };
}

/** Half a plan can be worse than none, so a plan starts only if no step of it would be denied. */
async function vet(plan: Batch, history: Turn[], check: Check): Promise<Next> {
  const steps = plan.items.filter(({ isCheck }) => !isCheck);
  const repeats = steps.map(({ command }) => findRepeat(command, history));
  const refused = repeats.find((it) => it?.outcome === "refused");
  if (refused) return { kind: "stuck", on: refused };
  const [first] = repeats;
  if (first && repeats.every(Boolean))
    return first.succeeded ? NOTHING_NEW : { kind: "stuck", on: first };

  for (const { command } of steps)
    // By itself it goes on record as denied, and the model learns why.
    if ((await check(command)).verdict === "deny") return { ...plan, kind: "command", command };
  // What has worked is not done twice, unless a new change comes first, as an edit does before a restart.
  const hasWorked = ({ command }: AgendaItem): boolean =>
    findRepeat(command, history)?.succeeded === true;
  const firstNew = plan.items.findIndex((it) => !it.isCheck && !hasWorked(it));
  return { ...plan, items: plan.items.filter((it, at) => at >= firstNew || !hasWorked(it)) };
}
