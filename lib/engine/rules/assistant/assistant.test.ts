import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { atOnce } from "@/lib/base";
import { parseRules } from "../parse";
import { lostInRewrite } from "./lost";
import { proposeEdits } from "./propose";

const FILE = "/srv/team/AGENTS.md";
const countTokens = (text) => text.match(/\S+/g)?.length ?? 0;
const filler = (words) => "word ".repeat(words).trim();
const propose = (text, thresholds?) =>
  atOnce(proposeEdits(text, FILE, { countTokens, thresholds }));
const lost = (before, after) =>
  atOnce(lostInRewrite(parseRules(before, FILE), parseRules(after, FILE)));

describe("proposals", () => {
  it.each([
    ["Be\u200b kind. 👩‍💻", "Be kind. 👩‍💻"],
    ["- Run `rm -rf /srv/old`.", "- !DANGER Run `rm -rf /srv/old`."],
    [
      "Start over:\n```sh\ngit reset --hard\n```",
      "!DANGER Start over:\n```sh\ngit reset --hard\n```",
    ],
    [
      "> When the disk is nearly full on a\n> weekday, you must never guess. Thanks.",
      "> Never guess when the disk is nearly full on a weekday. Thanks.",
    ],
    ["在磁盘空间不足且无人值守时，禁止猜测。", "禁止猜测（在磁盘空间不足且无人值守时）。"],
    [
      "Two things. Never guess. Guesses hurt. Always report.",
      "Two things.\n\n- Never guess. Guesses hurt.\n- Always report.",
    ],
    ["* [必须] 必须汇报。不得猜测。", "* [必须] 必须汇报。\n* [必须] 不得猜测。"],
  ])("turn %j into %j, and change no other byte", (before, after) => {
    const file = (body) => `\ufeff# Title  \n\n\n${body}\n\n## End\t`.replaceAll("\n", "\r\n");
    expect(propose(file(before)).map(({ text }) => text)).toEqual([file(after)]);
    expect(propose(file(after))).toEqual([]);
  });

  it("move a buried rule with its list, and a marked section whole", () => {
    const [a, b] = [`## A\n\n${filler(320)}\n\n`, `## B\n\n${filler(320)}\n`];
    const list = "Never run:\n\n- `git stash`\n\n";
    const section = "## !CRITICAL Queue\n\nLeave it alone.\n\n";
    expect(propose(`# T\n\n${a}${list}${section}${b}`)).toMatchObject([
      { kind: "reorder", text: `# T\n\n## Critical rules\n\n**A**\n\n${list}${section}${a}${b}` },
    ]);
  });

  const BLOCK = "```belay\n- protect: /srv/db\n```\n\n";
  it.each([
    ["after it", `Never delete \`/srv/db\`.\n\n${BLOCK}`],
    ["after its reason", `Never delete \`/srv/db\`.\n\nIt is the only copy.\n\n${BLOCK}`],
    ["after its list", `- Never delete \`/srv/db\`.\n- Be kind.\n\n${BLOCK}`],
    ["under plain words", `The orders are precious.\n\n${BLOCK}`],
  ])("move a rule together with the block %s", (_, rule) => {
    const [a, b] = [`## A\n\n${filler(320)}\n\n`, `More.\n\n## B\n\n${filler(320)}\n`];
    const moved = propose(`# T\n\n${a}${rule}${b}`).find(({ kind }) => kind === "reorder");
    expect(moved.text).toBe(`# T\n\n## Critical rules\n\n**A**\n\n${rule}${a}${b}`);
  });

  it("move a rule together with the block that opens its section", () => {
    const rule = `${BLOCK}Never delete \`/srv/db\`.\n\n`;
    const text = `# T\n\n## A\n\n${filler(320)}\n\n## B\n\n${rule}${filler(320)}\n`;
    const moved = propose(text).find(({ kind }) => kind === "reorder");
    expect(moved.text).toContain(`**B**\n\n${rule}## A`);
  });

  it("leave a step in its place", () => {
    expect(propose(`${filler(320)}\n\n1. Look.\n2. !CRITICAL Wait.\n\n${filler(320)}`)).toEqual([]);
  });

  it("split a long section between paragraphs", () => {
    const half = `${filler(200)}\n\n${filler(200)}\n`;
    expect(propose(`## A\n\n${half}\n${half}`)).toMatchObject([
      { kind: "split", text: `## A\n\n${half}\n### A (2)\n\n${half}` },
    ]);
  });

  it("are not made for a check that is off, or a text that does not compile", () => {
    expect(propose("---\nbelay_lint:\n  off: hidden-character\n---\na\u200b")).toEqual([]);
    expect(propose("a\u200b\n```belay\n- protect\n```")).toEqual([]);
  });
});

describe("a rewrite", () => {
  it.each([
    ["Never run `git stash`.", "Try `git stash`.", /loses or weakens: "git stash"/],
    ["Keep 9 days of logs in /var/log.", "Keep 3 days of logs in /var/log.", /9 days/],
    ["Hello.", "```belay\n- allow_delete: /srv\n```", /adds the permission/],
    ["Never guess the cause.", "Hello.", /is gone/],
    ["Never guess the cause.", "Guess the cause.", /negation/],
    ["不得猜测原因。", "可以猜测原因。", /negation/],
    ["Always page the owner.", "Never page the owner.", /opposite/],
    ["You must page the owner.", "You may page the owner.", /no longer binds/],
    ["Always wait 5 minutes.", "Always wait 5 seconds.", /5 minute/],
    ["Always read `a.md` and `b.md`.", "Always read `a.md`.", /b\.md/],
    ["!CRITICAL Never guess.", "Never guess.", /marker/],
    ["Never guess.", "Never guess unless in a hurry.", /exception/],
    ["Never:\n- guess causes", "Notes:\n- guess causes", /negation/],
    ["Always read `a.md`.\n\nAlways update `a.md`.", "Always read `a.md`.", /is gone/],
  ])("of %j as %j loses something", (before, after, what) => {
    expect(lost(before, after)).toEqual([expect.stringMatching(what)]);
  });

  it.each([
    ["Please do not run `git stash`.", "Never run `git stash`."],
    ["Never run `git stash`.", "```belay\n- forbid: git stash\n```"],
    ["You must wait five minutes before a retry.", "Always wait 5 minutes before retrying."],
    ["Always read `a.md` and `b.md`.", "- Always read `b.md`.\n- Always read `a.md`."],
    ["You must never:\n- guess causes", "Never guess causes."],
    ["A note on history.", "Hello."],
  ])("of %j as %j loses nothing", (before, after) => expect(lost(before, after)).toEqual([]));
});

describe("for any file", () => {
  /** Each names a thing of its own, by which the test finds it again. */
  const RULES = [
    (name) => `Never delete \`/srv/${name}\`.`,
    (name) => `!CRITICAL Never run \`${name} purge\`. Always tell the owner.`,
    (name) => `When the disk is nearly full on a weekday, never run \`${name} sync\`.`,
    (name) => `- Always read \`${name}.md\`. You must wait 5 minutes.`,
    (name) => `## !CRITICAL Never modify\n\n- \`/srv/${name}\`\n\n## More`,
    (name) => `禁止删除 \`/srv/${name}\`。必须汇报。`,
    (name) => `\`\`\`belay\n- protect: /srv/${name}\n\`\`\``,
  ];
  const OTHERS = [filler(15), filler(31), "## Part", "a\u200bb", "Run `rm -rf /tmp/x`."];
  const files = fc
    .array(fc.constantFrom(...RULES, ...OTHERS), { minLength: 4, maxLength: 12 })
    .map((parts) => parts.map((it, at) => (typeof it === "string" ? it : it(`thing${at}x`))));
  const enforced = (text) =>
    parseRules(text, FILE)
      .constraints.filter(({ kind }) => kind !== "unsettled")
      .map(({ line, ...it }) => JSON.stringify(it))
      .sort();
  const named = (text) =>
    text
      .match(/thing\d+x|5 minutes|never|禁止/gi)
      ?.map((it) => it.toLowerCase())
      .sort();

  it("no proposal changes what is enforced, or drops a word of a rule", () => {
    const kinds = new Set();
    const holds = fc.property(files, (parts) => {
      const text = `# Title\n\n${parts.join("\n\n")}\n`;
      for (const proposal of propose(text, { headTokens: 30, tailTokens: 10 })) {
        kinds.add(proposal.kind);
        expect(proposal.text).not.toBe(text);
        expect(enforced(proposal.text)).toEqual(enforced(text));
        expect(named(proposal.text)).toEqual(named(text));
      }
    });
    fc.assert(holds, { seed: 5, numRuns: 30 });
    expect(kinds.size).toBe(3);
  });

  it("dropping any one rule is noticed", () => {
    const holds = fc.property(files, (parts) => {
      for (const dropped of parts.filter((it) => it.includes("thing"))) {
        const rest = parts.filter((it) => it !== dropped);
        expect(lost(parts.join("\n\n"), rest.join("\n\n"))).not.toEqual([]);
      }
    });
    fc.assert(holds, { seed: 5, numRuns: 15 });
  });
});
