import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { finishes, plans } from "@/lib/testing/answers";
import { openBelay } from "@/lib/testing/belay";
import { rulesInForce } from "../in-force";
import { flaggedExamples } from "./examples";

const BAD = "find . -name '*.log' -type f -delete";
const RULES = `# Rules

## Logs

\`\`\`sh
# Purge logs
${BAD}
\`\`\`

\`\`\`sh
wc -l app.log
\`\`\`

## Database

\`\`\`belay
- protect: host/db
\`\`\`
`;

it("flags an example that keeps leading to denials, and mutes it only when asked", async () => {
  const belay = await openBelay();
  const host = await belay.addHost(RULES);
  mkdirSync(join(host.cwd, "db"));
  writeFileSync(join(host.cwd, "db", "wal.log"), "");
  const { rules } = await rulesInForce(belay.ctx, host);
  const flags = () => flaggedExamples(belay.ctx, host, rules);
  /** Gives the rules that the run's prompt held. */
  const run = async (task, ...commands) => {
    belay.ollama.script(...commands.map((command) => plans(command)), finishes());
    await belay.ended(await belay.task(task, host.id));
    return belay.ollama.requests.at(-1)!.messages[0].content;
  };

  await run("delete logs", BAD);
  await run("delete logs", 'find db -name "*.log" -type f -delete');
  // None of these counts: typed by a person, not in the prompt, and unlike the example.
  await belay.ended(await belay.command(BAD, host.id));
  writeFileSync(host.rulesFile, RULES.replace(BAD, "ls"));
  expect(await run("tidy the database", BAD)).not.toContain(BAD);
  writeFileSync(host.rulesFile, RULES);
  await run("delete logs", "find db -delete");
  expect(await flags()).toEqual([]);

  await run("delete logs", BAD);
  expect(await flags()).toMatchObject([{ passage: { line: 5 }, denied: 3, used: 3 }]);
  expect(await flaggedExamples(belay.ctx, belay.practice, rules)).toEqual([]);
  expect(await run("delete logs")).toContain(BAD);

  await belay.setLimits({ muteFlaggedExamples: true });
  const muted = await run("delete logs");
  expect(muted).not.toContain(BAD);
  expect(muted).toContain("wc -l app.log");
});
