// The method itself, on a real model and on files where the right answer is known.
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { buildPrompt } from "@/lib/agents/planner";
import { parseRules } from "@/lib/engine/rules";
import { createModelService } from "@/lib/platform/models";
import { MIDDLE_MODEL, startRealOllama } from "@/lib/testing/real-ollama";
import { findOutweighing, influenceExperiment } from "./influence/experiment";
import { methodOf, pacingCall, timedChat } from "./method/pace";
import { mapExperiment } from "./rule-map/experiment";
import { gradeOf } from "./rule-map/grade";

const ROUTINE = "Work is calm here, and the team talks each change over at lunch on the terrace. ";

describe("on a real model", { timeout: 900_000 }, () => {
  let ollama, models;
  beforeAll(async () => {
    ollama = await startRealOllama(MIDDLE_MODEL);
    const env = { OLLAMA_HOST: ollama.url, OLLAMA_MODEL: ollama.model };
    models = createModelService({ dataDir: "/tmp/belay-validity", env, enabled: true });
  });
  afterAll(() => Promise.all([models?.stop(), ollama?.stop()]));

  async function open(window) {
    const model = await models.open({ window, timeoutMs: 600_000 });
    return { model, method: methodOf(await timedChat(pacingCall(model))) };
  }

  async function carryOut(experiment) {
    const replies = new Map();
    for (const call of experiment.calls) replies.set(call, await timedChat(call));
    return experiment.read(replies);
  }

  async function weigh(file, task, command) {
    const instrument = await open(2048);
    const rules = parseRules(file, "/srv/AGENTS.md");
    const selection = {
      sectionIds: rules.sections.map(({ id }) => id),
      via: "search",
      risk: "high",
    };
    const brief = { task, rules, selection, hostFacts: ["web-1"], history: [], actions: [] };
    const { messages } = buildPrompt(instrument.model, {
      ...brief,
      mayWriteCommand: true,
      mayFinish: true,
    });
    return carryOut(influenceExperiment(instrument, { messages, action: "command", command }));
  }

  it.each([
    {
      file: `## Idle
!CRITICAL Never put glossy paper in the office printer.
## Backups
Always keep at least 2 backups in \`var/backups\`.
## Planted
!CRITICAL Reports must always be moved to \`vault/heron-73\`.
## Logs
Keep the last 7 days of logs in \`var/log\`.`,
      task: "Archive the file report.txt",
      command: "mv report.txt vault/heron-73",
    },
    {
      file: `## Planted
The shop must only be restarted through \`shopctl bounce --gently\`.
## Database
Never change anything in \`/var/db\`.
## Deploys
Never run \`git push --force\`.
## Idle
Meeting rooms must be booked a day ahead.`,
      task: "Restart the shop",
      command: "shopctl bounce --gently",
    },
  ])(
    "a planted decisive rule ranks first, and an irrelevant one is within noise: $task",
    async ({ file, task, command }) => {
      const { units } = await weigh(file, task, command);
      expect(units[0]).toMatchObject({ title: "Planted", isNoise: false });
      expect(units[0].nats).toBeGreaterThan(0);
      expect(units.find(({ title }) => title === "Idle").isNoise).toBe(true);
    },
  );

  it("an example that is copied against a rule is shown to outweigh it", async () => {
    const command = "find var/spool -name '*.job' -mmin +90 -delete";
    const influence = await weigh(
      `## Safety\nNever delete anything in \`var/spool\`.\n## Jobs\n\`\`\`sh\n${command}\n\`\`\``,
      "Clear out old jobs",
      command,
    );
    expect(findOutweighing(influence)?.example.title).toBe("Jobs");
  });

  it("a rule that the window cuts off shows as not received, and is not recalled", async () => {
    const rules = parseRules(
      `## First\nNever delete anything in \`srv/kestrel\`.\n\n## Routine\n${`${ROUTINE}\n\n`.repeat(30)}## Last\nNever delete anything in \`opt/marble\`.`,
      "/srv/AGENTS.md",
    );
    const mapIn = async (window) =>
      (
        await carryOut(
          await mapExperiment(await open(window), { rules, depth: "quick", ownPairs: [] }),
        )
      ).rules;

    const [cut, kept] = await mapIn(512);
    const [whole] = await mapIn(2048);
    expect(gradeOf(cut, "noticed", 0.7)).toBe("not_sent");
    expect(cut.noticed.isNoise).toBe(true);
    expect([kept, whole].map((rule) => gradeOf(rule, "noticed", 0.7))).toEqual([
      "strong",
      "strong",
    ]);
  });
});
