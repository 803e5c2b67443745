import fc from "fast-check";
import { expect, it } from "vitest";
import { boundTokens } from "@/lib/base";
import { parseRules } from "./parse";

const parse = (text) => parseRules(text, "/ops/AGENTS.md");
const passage = (text, wanted) => parse(text).passages.find((it) => it.text.includes(wanted));

const FILE = `# Shop

We sell hats.

## Deploy

1. Build the image.
2. Push it.
   - It takes a minute.

Logs must stay readable.

\`\`\`sh
make deploy
\`\`\`

<important>
- Secrets are never printed.
</important>

## Examples

- A good report names its figures.
`;

it.each([
  ["We sell", "note"],
  ["Build the", "procedure"],
  ["It takes", "procedure"],
  ["Logs must", "constraint"],
  ["Secrets are", "constraint"],
  ["make deploy", "example"],
  ["A good report", "example"],
])("takes %j for a %s", (text, kind) => {
  expect(passage(FILE, text).kind).toBe(kind);
});

it.each([
  ["!CRITICAL", "critical"],
  ["！danger", "critical"],
  ["[Must]", "critical"],
  ["[forbidden]", "critical"],
  ["【禁止】", "critical"],
  ["[必读]", "critical"],
  ["[必须]", "critical"],
  ["!IMPORTANT", "important"],
  ["[常规]", "normal"],
  ["[扩展]", "extended"],
  ["`!CRITICAL`", "normal"],
])("gives what is under %s the priority %s", (marker, priority) => {
  expect(passage(`## ${marker} Disks\n\nMind these:\n- one`, "one").priority).toBe(priority);
});

it("does not spread a sentence's marker to a list that only follows it", () => {
  expect(passage("[must] Be brief.\n\n1. Look", "Look").priority).toBe("normal");
  expect(passage("**!CRITICAL**\n\n1. Look", "Look").priority).toBe("critical");
});

it("keeps a section's id through edits elsewhere and to its number", () => {
  const ids = (text) => parse(text).sections.map(({ id }) => id);
  expect(ids("## 1. Logs\na\n## 备份\nb")).toEqual(["logs", "备份"]);
  expect(ids("## New\nc\n## 2. !CRITICAL Logs\na\n## Logs\nb")).toEqual(["new", "logs", "logs~2"]);
});

it("cuts any text into sections of at most 600 tokens that lose nothing", () => {
  const piece = fc.constantFrom(
    "## Title\n",
    "\n",
    "- item ",
    "word ".repeat(90),
    "汉".repeat(150),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      const { sections, passages } = parse(pieces.join(""));
      const texts = sections.map(({ text }) => text);
      expect(texts.filter((text) => boundTokens(text) > 600)).toEqual([]);
      expect(texts.join("").replace(/\s/g, "")).toBe(pieces.join("").replace(/\s/g, ""));
      expect(sections.flatMap((it) => it.passages)).toEqual(passages);
      expect(new Set(sections.map(({ id }) => id)).size).toBe(sections.length);
    }),
    { seed: 5 },
  );
});
