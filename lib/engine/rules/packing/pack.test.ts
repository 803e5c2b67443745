import fc from "fast-check";
import { expect, test } from "vitest";
import { boundTokens } from "@/lib/base";
import { rulesOf } from "@/lib/testing/rule-sets";
import { maskRules } from "../mask";
import { draftOf } from "./draft";
import { exampleKey } from "./examples";
import { packRules } from "./pack";
import { nameSome } from "./record";

const countWords = (text) => text.match(/\S+/g)?.length ?? 0;
const timesIn = (text, part) => text.split(part).length - 1;
const words = (count, word = "word") => Array(count).fill(word).join(" ");

function pack(markdown, { weights = "", risk = "high", ids = undefined, ...changes } = {}) {
  const rules = rulesOf({ "AGENTS.md": markdown, "attention_weights.yaml": weights });
  const sectionIds = ids ?? rules.sections.map(({ id }) => id);
  const selection = { via: "lexical", risk, sectionIds };
  return packRules({ rules, selection, budget: 5000, countTokens: countWords, ...changes });
}

const FILE = `# Shop
One machine runs it all.

## Certificates
They last ninety days. The team finds that short.

You must test the chain first. It broke checkout once.

1. Order a new one. The issuer is slow. Its address is in \`ca.conf\`.
2. Install it. Only the edge proxy needs it.

\`\`\`sh
certbot renew
\`\`\`

## Mail
It is relayed.

## !CRITICAL Hands off
- the billing queue
`;

test("critical rules stand three times between marks, and the core is the same for any task", () => {
  const { text, core, closing, sections } = pack(FILE, { ids: ["certificates"] });
  const block = "---CRITICAL---\n[R3] !CRITICAL Hands off\n- the billing queue\n---CRITICAL---\n\n";
  expect(timesIn(text, block)).toBe(3);
  expect(core).toBe(`${block}[R0] Shop\nOne machine runs it all.\n\n`);
  expect(closing).toBe(block);
  expect(text.startsWith(core) && text.endsWith(closing)).toBe(true);
  expect(pack(FILE, { ids: ["mail"], risk: "low" }).core).toBe(core);
  expect(sections.map(({ id, form, why, offset }) => [id, form, why, offset])).toEqual([
    ["hands-off", "full", undefined, 1],
    ["shop", "full", undefined, 10],
    ["certificates", "full", undefined, countWords(core)],
    ["mail", "full", undefined, countWords(text.slice(0, text.indexOf("[R2]")))],
  ]);
  expect(timesIn(pack(FILE, { weights: "repeats: 5" }).text, block)).toBe(5);
});

test.each([
  ["high", ["finds that short", "broke checkout", "issuer is slow", "ca.conf"]],
  ["medium", ["broke checkout", "ca.conf"]],
  ["low", []],
])("condensing for %s risk keeps every constraint and step, and of the rest %j", (risk, rest) => {
  const rules = rulesOf({ "AGENTS.md": FILE });
  const draft = draftOf(rules, rules.sections[1], new Set());
  const text = draft.write(risk === "high" ? "full" : risk, draft.examples);
  for (const kept of ["must test the chain", "1. Order a new one.", "Only the edge", "certbot"]) {
    expect(text).toContain(kept);
  }
  const optional = ["finds that short", "broke checkout", "issuer is slow", "ca.conf"];
  expect(optional.filter((it) => text.includes(it))).toEqual(rest);
  // With room to spare, nothing is condensed.
  expect(optional.filter((it) => !pack(FILE, { risk }).text.includes(it))).toEqual([]);
});

test("room goes to the task's sections, then related ones, the rest and last the background", () => {
  const names = ["[扩展] History", "Other", "Related", "Needed"];
  const rules = rulesOf({ "AGENTS.md": names.map((it) => `## ${it}\n${words(40)}\n`).join("") });
  const selection = {
    via: "lexical",
    risk: "low",
    sectionIds: ["needed"],
    relatedIds: ["related"],
  };
  const fates = (budget) =>
    packRules({ rules, selection, budget, countTokens: countWords }).sections.map(
      ({ tag, why }) => why ?? tag,
    );
  expect(fates(200)).toEqual(["R4", "R3", "R2", "R1"]);
  expect(fates(100)).toEqual(["R4", "R3", "did_not_fit", "did_not_fit"]);
});

test("where a long file fits, tasks share all of it, and each ends with its own rules", () => {
  const file = [0, 1, 2, 3, 4, 5]
    .map((n) => `## Part ${n}\n!CRITICAL rule${n} ${words(90)}\n\nnote${n} ${words(150)}`)
    .join("\n");
  const [one, other] = ["part-4", "part-1"].map((id) => pack(file, { ids: [id] }));
  expect(one.shared).toBe(other.shared);
  expect(one.shared.match(/note\d/g).join()).toBe("note0,note1,note2,note3,note4,note5");
  expect(other.text.startsWith(other.shared)).toBe(true);
  const ending = other.text.slice(other.shared.length).match(/(note|rule)\d/g);
  expect([ending[0], ending.at(-1)]).toEqual(["note1", "rule1"]);

  // With no room to say them twice, the task's sections come first instead.
  const tight = pack(file, { ids: ["part-4"], budget: one.tokens - 1 });
  expect(tight.shared).toBe(tight.core);
  expect(tight.text.match(/note\d/g).join()).toBe("note4,note0,note1,note2,note3,note5");
});

test("a warning names the first sections of a very long list, and counts the rest", () => {
  const titles = Array.from({ length: 100 }, (_, at) => `T${at}`);
  expect(nameSome(titles).slice(-2)).toEqual(["T29", "and 70 more"]);
  expect(nameSome(titles.slice(0, 30))).toEqual(titles.slice(0, 30));
});

test("a heading that is all there is to a rule is sent", () => {
  const { text } = pack("## Mail\nIt is relayed.\n## Deploys wait for Monday\n", { ids: [] });
  expect(text).toContain("[R2] Deploys wait for Monday");
});

test("a listed ban keeps its lead-in", () => {
  const { closing } = pack("## Git\nHello.\n\nNever run these:\n\n- `git reset --hard`\n");
  expect(closing).toContain("[R1] Git\nNever run these:\n- `git reset --hard`\n");
});

test("a statement is left to the sentence that says the same, but not to one that says less", () => {
  const file = (days) =>
    `## Logs\nKeep the last ${days} days of logs in \`/var/log\`.\n\n` +
    "```belay\n- allow_delete: /var/log\n- keep: /var/log\n  newer_than: 7d\n```";
  expect(pack(file(7)).text).not.toContain("newer_than");
  expect(pack(file(3)).closing).toContain("`.\n- keep: /var/log\n  newer_than: 7d\n---");
  expect(timesIn(pack(file(7)).text, "allow_delete")).toBe(1);
});

test("of critical rules too many for an edge, all are sent, and the task's own end the prompt", () => {
  const file = [0, 1, 2, 3, 4].map((n) => `## Part ${n}\n!CRITICAL rule${n} ${words(90)}`);
  const { text, closing } = pack(file.join("\n"), { ids: ["part-1"] });
  expect([0, 1, 2, 3, 4].map((n) => timesIn(text, `rule${n}`))).toEqual([1, 3, 1, 3, 3]);
  expect(closing.match(/rule\d/g)).toEqual(["rule3", "rule4", "rule1"]);
});

test("as the budget falls, the middle repeat goes, then the core's extras, then the last repeat", () => {
  const at = (budget) => pack(FILE, { budget, ids: [] });
  expect([47, 36, 26, 19].map(at).map((it) => [it.repeats, it.text.includes("Shop")])).toEqual([
    [3, true],
    [2, true],
    [2, false],
    [1, false],
  ]);
  expect(() => at(9)).toThrow("The critical rules (R3) need 10 tokens, and the budget is 9.");
});

test("examples and rules keep to their shares when room is short, and use what the other leaves", () => {
  const examples = Array.from({ length: 9 }, (_, n) => `\`\`\`\nex${n} ${words(7)}\n\`\`\``);
  const notes = Array.from({ length: 11 }, (_, n) => `## N${n}\n${words(8)}`);
  const file = `## A\n${examples.join("\n")}\n${notes.join("\n")}`;
  expect(pack(file, { budget: 110, ids: ["a"] }).text.match(/ex\d/g)).toHaveLength(9);
  const shown = (options) => pack(file, { budget: 110, ...options }).text.match(/ex\d/g)?.length;
  expect(shown({ risk: "medium" })).toBe(3);
  expect(shown({ risk: "high" })).toBe(1);
  expect(shown({ weights: "models: {big: {examples: 60%}}", model: "big:8b" })).toBe(6);

  const long = `## A\n${words(90)}`;
  expect(pack(long, { budget: 100 }).sections[0].form).toBe("full");
  expect(pack(long, { budget: 100, weights: "high_risk: {rules: 50%}" }).sections[0]).toMatchObject(
    {
      form: "left_out",
      why: "did_not_fit",
    },
  );
});

test("emphasis serves a later section's constraints before the first one's notes", () => {
  const file = `## A\n${words(60, "note")}\n## B\nAlways ${words(50, "rule")}`;
  const sent = (safety) =>
    pack(file, { budget: 100, weights: `high_risk: {safety: ${safety}}` }).text.match(
      /note|rule/,
    )[0];
  expect([sent("90%"), sent("10%")]).toEqual(["rule", "note"]);
});

test("a muted example is not sent, and its key outlasts edits and masking", () => {
  const example = "```sh\nmysql -phunter2secret shop\n```";
  const keyIn = (rules) => exampleKey(rules.passages.find(({ form }) => form === "code"));
  const key = keyIn(rulesOf({ "AGENTS.md": `## Old\n${example}` }));
  const file = `# New\n## Db\nConnect so.\n${example}`;
  expect(keyIn(maskRules(rulesOf({ "AGENTS.md": file })))).toBe(key);
  const { text, sections } = pack(file, { mutedExamples: new Set([key]) });
  expect(text).toBe("[R1] Db\nConnect so.\n\n");
  expect(sections[0]).toMatchObject({ form: "condensed", why: "muted" });
});

test("for any file and budget, the text fits and holds every critical rule, or is refused", () => {
  const filler = fc.oneof(
    fc.nat(120).map((count) => words(count)),
    fc.nat(40).map((count) => "说明文字。".repeat(count)),
    fc.stringMatching(/^[a-z0-9 .,]{0,80}$/),
  );
  const forms = [
    (id, more) => [`!CRITICAL Mind ${id}. ${more}`, id],
    (id, more) => [`[禁止] 改动${id}。${more}`, id],
    (id) => [`Never delete \`/srv/${id}\`.`, id],
    (id, more) => [`## [forbidden] Hands off\n- ${id} ${more}`, id],
    (id) => [`\`\`\`belay\n- allow_delete: /tmp\n- protect: /srv/${id}\n\`\`\``, id],
    (id, more) => [`## Topic ${id}\n${more}`],
    (id, more) => [`1. Do ${id}. ${more}\n2. You must check.`],
    (id, more) => [`\`\`\`sh\necho ${id}\n${more}\n\`\`\``],
    (id, more) => [`!IMPORTANT ${id} ${more}`],
  ];
  const parts = fc.array(fc.tuple(fc.constantFrom(...forms), filler), { maxLength: 12 });
  // The second counts a joined text as more than its parts.
  const counters = [boundTokens, (text) => Math.floor(text.length / 3), countWords];
  const options = fc.record({
    budget: fc.oneof(fc.nat(300), fc.nat(3000)),
    risk: fc.constantFrom("high", "medium", "low"),
    countTokens: fc.constantFrom(...counters),
  });
  const outcomes = new Set();
  fc.assert(
    fc.property(parts, options, (chosen, { budget, risk, countTokens }) => {
      const written = chosen.map(([form, more], at) => form(`item${at}x`, more));
      const file = written.map(([text]) => text).join("\n\n");
      let packing;
      try {
        packing = pack(file, { budget, risk, countTokens });
      } catch (error) {
        const needed = Number(/need ([\d,]+) tokens/.exec(error.message)[1].replace(",", ""));
        expect(needed).toBeGreaterThan(budget);
        expect(pack(file, { budget: needed, risk, countTokens }).tokens).toBe(needed);
        return void outcomes.add("refused");
      }
      expect(countTokens(packing.text)).toBeLessThanOrEqual(budget);
      const [, first = ""] = packing.text.split("---CRITICAL---");
      for (const [, id] of written) if (id) expect(first).toContain(id);
      for (const { tag, offset, why } of packing.sections) {
        expect(packing.text.includes(`[${tag}]`)).toBe(offset !== null);
        outcomes.add(why);
      }
      const roomy = pack(file, { budget: 100_000, risk, countTokens, ids: [] });
      expect(roomy.sections.filter(({ why }) => why === "did_not_fit")).toEqual([]);
      for (const id of file.match(/item\d+x/g) ?? []) expect(roomy.text).toContain(id);
    }),
    { seed: 5, numRuns: 200 },
  );
  expect([...outcomes]).toEqual(expect.arrayContaining(["refused", "did_not_fit", undefined]));
});
