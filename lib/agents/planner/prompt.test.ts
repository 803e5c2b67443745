import fc from "fast-check";
import { expect, test } from "vitest";
import { parseRules } from "@/lib/rules/parse";
import { buildPrompt } from "./prompt";

const countTokens = (text) => Math.ceil(text.length / 4);

function modelWith(window) {
  const countPrompt = (messages) =>
    messages.reduce((sum, { content }) => sum + countTokens(content) + 5, 3);
  return { name: "counted", window, thinks: false, countsExactly: true, countTokens, countPrompt };
}

function briefFor(sections, changes = {}) {
  const text = sections
    .map(({ words, hard, topic = "filler" }, index) => {
      const block = hard ? `\n\`\`\`belay\n- protect: /data/${index}\n\`\`\`\n` : "";
      return `## Part ${index + 1}\n\n${`${topic} `.repeat(words)}\n${block}`;
    })
    .join("\n");
  const rules = parseRules(text, "/AGENTS.md");
  return { task: "renew certificates", rules, hostFacts: [], history: [], actions: [], ...changes };
}

test("for any file and window, the prompt fits and holds every hard rule, or is refused", () => {
  const section = fc.record({ words: fc.nat(400), hard: fc.boolean() });
  const sizes = fc.integer({ min: 256, max: 6000 });
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.array(section, { minLength: 1, maxLength: 12 }), sizes, (sections, window) => {
      const model = modelWith(window);
      let prompt;
      try {
        prompt = buildPrompt(model, briefFor(sections));
      } catch (error) {
        const needed = Number(/need ([\d,]+) tokens/.exec(error.message)[1].replace(",", ""));
        expect(needed + sections.length).toBeGreaterThan(window);
        return void outcomes.add("refused");
      }
      expect(model.countPrompt(prompt.messages) + prompt.answerTokens).toBeLessThanOrEqual(window);
      expect(prompt.layout.sections).toHaveLength(sections.length);
      for (const { id, hard, offset } of prompt.layout.sections) {
        expect(prompt.messages[0].content.includes(`[${id}]`)).toBe(offset !== null);
        expect(hard).toBe(sections[Number(id.slice(1)) - 1].hard);
        if (hard) expect(offset).not.toBeNull();
        outcomes.add(offset === null ? "left out" : "sent");
      }
    }),
    { seed: 7, numRuns: 200 },
  );
  expect(outcomes.size).toBe(3);
});

test("of the other sections, the one about the task is kept", () => {
  const sections = [{ words: 200 }, { words: 100, topic: "certificate" }, { words: 5, hard: true }];
  const { layout } = buildPrompt(modelWith(1024), briefFor(sections));
  expect(layout.sections.filter(({ offset }) => offset !== null).map(({ id }) => id)).toEqual([
    "R3",
    "R2",
  ]);
});

test("earlier output gives way before a hard rule does, and the prompt says so", () => {
  const step = { command: "ls", fate: "Succeeded.", outcome: "looked", output: "x".repeat(800) };
  const prompt = buildPrompt(
    modelWith(1024),
    briefFor([{ words: 100, hard: true }], { history: [step, step] }),
  );
  expect(prompt.outputLeftOut).toBe(true);
  expect(prompt.messages[1].content).toContain("[800 characters not shown]");
});
