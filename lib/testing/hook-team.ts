// A team with an agent whose hook checks each command against `rules`, and then asks the server.
import { checkCommand } from "@/lib/engine/guard";
import { parseRules } from "@/lib/engine/rules";
import { approve } from "@/lib/operations/approvals";
import { localFacts } from "@/lib/platform/machines";
import { quoteRules } from "@/lib/policy/assessment";
import { serveApi } from "./api";
import { openTeam } from "./team";

export async function openHookTeam(statements = "") {
  const team = await openTeam();
  const api = await serveApi(team.ctx);
  const agent = await api.as("agent");
  const { cwd } = team.host;
  const rules = parseRules(`\`\`\`belay\n${statements}\n\`\`\``, team.at("AGENTS.md"));

  async function hook(command, changes = {}, send = agent) {
    const constraints = rules.constraints.filter(({ line }) => line !== changes.waived?.line);
    const policy = { constraints, ruleFiles: [team.at("AGENTS.md")], opensApprovals: true };
    const facts = localFacts({ PATH: process.env.PATH, HOME: cwd });
    const found = quoteRules(await checkCommand({ command, cwd, policy, facts }), rules);
    const assessment = { ...found, affectedCount: found.affected.length };
    const call = { client: "Codex", machine: "laptop", cwd, command, ruleVersion: "1", assessment };
    return (await send("/hooks", { ...call, ...changes })).body;
  }
  async function yes(runId, actor = team.ada, choices = {}) {
    const { id: approvalId } = await team.pendingApproval(runId);
    await approve(team.ctx, actor, { approvalId, confirmation: "laptop", ...choices });
  }
  return { ...team, ...api, agent, hook, yes };
}
