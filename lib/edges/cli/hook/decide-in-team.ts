// What a hook with a server answers: by itself where it can, and from the server where people must decide.
import { isBelayError } from "@/lib/base";
import type { Compiled } from "../here";
import { checkCall, type Checked } from "./check-call";
import { type Answer, byVerdict } from "./decide";
import { offerGlass, takeGlass } from "./glass";
import type { ToolCall } from "./input";
import { loadSlowParts } from "./load-slow-parts";
import { describeCall } from "./report";
import { loadAgentRules } from "./rules";
import { readStanding, type Standing, type Team, type Unsent } from "./standing";
import { freshStanding, post, whyOnlyReads } from "./team";

type Recorded = Extract<Unsent, { type: "call" }>["decision"];

const MOST_FILES_RECORDED = 200;

export async function decideInTeam(
  call: ToolCall,
  file: string | undefined,
  team: Team,
  deadlineMs: number,
): Promise<Answer> {
  async function check(known: Standing, amend?: (rules: Compiled) => Compiled): Promise<Checked> {
    const rules = await loadAgentRules(file, call.project, known.rules);
    return checkCall(call, rules && amend ? amend(rules) : rules);
  }
  async function record(
    answer: Answer,
    decision: Recorded,
    reason: string = answer.reason,
  ): Promise<Answer> {
    const described = describeCall(call, answer.checked, MOST_FILES_RECORDED);
    const ruleVersion = standing.rulesVersion ?? "";
    await post(team, { ...described, type: "call", at: Date.now(), ruleVersion, decision, reason });
    return answer;
  }

  // A read goes by the rules that are at hand. A change needs fresh ones, which the courier has mostly brought.
  const cached = readStanding(team);
  let standing = cached?.heardMs ? cached : await freshStanding(team);
  let checked = await check(standing);
  if (!checked.assessment.readOnly) {
    const { rulesVersion } = standing;
    standing = await freshStanding(team);
    if (standing.rulesVersion !== rulesVersion) checked = await check(standing);
  }
  const own = byVerdict(checked);
  const { verdict, readOnly } = checked.assessment;
  const barrier = readOnly ? undefined : whyOnlyReads(standing);
  const refuse = (reason: string): Promise<Answer> =>
    record({ decision: "deny", reason, checked }, "refused");

  if (verdict === "allow")
    return barrier ? refuse(barrier) : record(own, checked.fenced ? "fenced" : "passed");
  if (verdict === "ask" && call.client.canAsk && isForKeyboard(checked))
    return barrier ? refuse(barrier) : record(own, "asked");
  try {
    // A denial goes there too, as someone may have waived it.
    return await (
      await loadSlowParts()
    ).askServer(team.origin, {
      ...{ call, first: checked, deadlineMs },
      check: async (amend) => check(await freshStanding(team), amend),
    });
  } catch (error) {
    if (verdict === "deny") return record(own, "denied");
    if (!isBelayError(error, "unavailable")) throw error;
    const mayBreakGlass = standing.mayBreakGlass && !barrier;
    const why = mayBreakGlass ? takeGlass(call, checked) : undefined;
    if (why !== undefined)
      return record(
        { decision: "approved", reason: "The glass was broken for it.", checked },
        "glass",
        why,
      );
    const next = (mayBreakGlass && offerGlass(call, checked)) || "Try again once it is back.";
    return refuse(`${own.reason} Only the team can approve it, and ${error.message} ${next}`);
  }
}

function isForKeyboard({ assessment: { deciders } }: Checked): boolean {
  return deciders?.length === 1 && deciders[0] === "keyboard";
}
