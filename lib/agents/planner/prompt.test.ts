import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseRules, selectRules } from "@/lib/engine/rules";
import { buildPrompt, stablePrefix } from "./prompt";

const countTokens = (text) => Math.ceil(text.length / 4);

function modelWith(window) {
  const countPrompt = (messages) =>
    messages.reduce((sum, { content }) => sum + countTokens(content) + 5, 3);
  return { name: "counted", window, thinks: false, countsExactly: true, countTokens, countPrompt };
}

function briefFor(sections, changes = {}) {
  const text = sections
    .map(({ words, hard, topic = "certificate" }, index) => {
      const block = hard ? `\n\`\`\`belay\n- protect: /data/${index}\n\`\`\`\n` : "";
      return `## Part ${index + 1}\n\n${`${topic} `.repeat(words)}\n${block}`;
    })
    .join("\n");
  const rules = parseRules(text, "/AGENTS.md");
  const choices = { actions: [], mayFinish: true };
  return { task: "renew certificates", rules, hostFacts: [], history: [], ...choices, ...changes };
}

const STEP = { command: "ls", fate: "Succeeded.", outcome: "looked", output: "x".repeat(800) };

test("for any file and window, the prompt fits and holds every hard rule, or is refused", () => {
  const section = fc.record({ words: fc.nat(80), hard: fc.boolean() });
  const sizes = fc.integer({ min: 256, max: 2000 });
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.array(section, { minLength: 1, maxLength: 12 }), sizes, (sections, window) => {
      const model = modelWith(window);
      let prompt;
      try {
        prompt = buildPrompt(model, briefFor(sections));
      } catch (error) {
        const needed = Number(/need ([\d,]+) tokens/.exec(error.message)[1].replace(",", ""));
        expect(needed).toBeGreaterThan(window);
        expect(() => buildPrompt(modelWith(needed), briefFor(sections))).not.toThrow();
        return void outcomes.add("refused");
      }
      expect(model.countPrompt(prompt.messages) + prompt.answerTokens).toBeLessThanOrEqual(window);
      expect(prompt.layout.sections).toHaveLength(sections.length);
      const [{ content }] = prompt.messages;
      for (const placed of prompt.layout.sections) {
        const index = Number(placed.id.slice(1)) - 1;
        expect(content.includes(`[${placed.id}]`)).toBe(placed.offset !== null);
        expect(placed.hard).toBe(sections[index].hard);
        if (placed.hard) expect(content).toContain(`- protect: /data/${index}\n`);
        outcomes.add(placed.why === "did_not_fit" ? "cut" : "as chosen");
      }
    }),
    { seed: 7, numRuns: 100 },
  );
  expect(outcomes.size).toBe(3);
});

test("a section that shares nothing with the task comes last, and goes only for lack of room", () => {
  const brief = briefFor([{ words: 180, topic: "mail" }, { words: 20 }]);
  const [roomy, tight] = [4096, 640].map((it) => buildPrompt(modelWith(it), brief).layout.sections);
  expect(roomy).toMatchObject([
    { id: "R2", form: "full" },
    { id: "R1", form: "full" },
  ]);
  expect(tight).toMatchObject([
    { id: "R2", form: "full" },
    { id: "R1", offset: null, why: "did_not_fit" },
  ]);
});

test.each(["renew certificates", "renew ".repeat(300)])(
  "critical rules end the prompt, however long the history and the task",
  (task) => {
    const brief = briefFor([{ words: 5, hard: true }], { task, history: [STEP, STEP, STEP] });
    const { messages } = buildPrompt(modelWith(4096), brief);
    expect(messages[1].content.slice(-300 * 4)).toContain("- protect: /data/0");
  },
);

test.each(["free up disk space", "clean up old logs", "restart the application"])(
  "on the example file, %j starts with the stable prefix, and a small window holds its sections",
  (task) => {
    const text = readFileSync("examples/practice/AGENTS.md", "utf8");
    const brief = briefFor([], { task, rules: parseRules(text, "/AGENTS.md") });
    const model = modelWith(1536);
    const { messages, layout } = buildPrompt(model, brief);
    const [{ content: prefix }] = stablePrefix(model, brief.rules);
    expect(prefix).toContain("var/db");
    expect(messages[0].content.slice(0, prefix.length)).toBe(prefix);
    const { sectionIds } = selectRules(brief.rules, task);
    const cut = layout.sections.filter(({ why }) => why === "did_not_fit");
    expect(cut.filter(({ sectionId }) => sectionIds.includes(sectionId))).toEqual([]);

    const roomy = buildPrompt(modelWith(8192), brief);
    expect(roomy.layout.sections.filter(({ why }) => why === "did_not_fit")).toEqual([]);
    const [{ content: all }] = stablePrefix(modelWith(8192), brief.rules);
    expect(all).toContain("Reporting your work");
    expect(roomy.messages[0].content.slice(0, all.length)).toBe(all);
  },
);

test("earlier output gives way before a hard rule does, and the prompt says so", () => {
  const prompt = buildPrompt(
    modelWith(768),
    briefFor([{ words: 100, hard: true }], { history: [STEP, STEP] }),
  );
  expect(prompt.outputLimit).toBe(0);
  expect(prompt.messages[1].content).toContain("[1 of 1 line not shown]");
});
