import { describe, expect, it } from "vitest";
import { parseRules } from "./parse";

const parse = (text) => parseRules(text, "/ops/AGENTS.md");
const block = (body) => parse(`# Rules\n\`\`\`belay\n${body}\n\`\`\`\n`).constraints;
const outline = (text) =>
  parse(text).sections.map((it) => [it.tag, it.title, it.startLine, it.endLine]);

describe("sections", () => {
  it("makes a lone title R0, so that numbered headings keep their numbers", () => {
    expect(outline("# Shop\nhi\n\n## 1. Logs\n```sh\n# no heading\n```\n\n## 2. Disk\n")).toEqual([
      ["R0", "Shop", 1, 2],
      ["R1", "1. Logs", 4, 7],
      ["R2", "2. Disk", 9, 9],
    ]);
  });

  it("starts at R1 when the file has no title", () => {
    expect(outline("# A\n# B").map(([id]) => id)).toEqual(["R1", "R2"]);
  });

  it("takes a file without headings as one section, past its front matter", () => {
    expect(outline("---\r\nowner: ops\r\n---\r\nBe kind.\r\n")).toEqual([
      ["R0", "Introduction", 4, 4],
    ]);
  });
});

describe("recipes", () => {
  const recipes = (text) => parse(text).sections.flatMap((section) => section.recipes);

  it("takes the title from a leading comment, or else from the sentence before", () => {
    const text =
      "Disks fill. To see why:\n```bash\ndf -h\n```\n```sh\n# Old logs\nrm a\n```\n```js\nx\n```";
    expect(recipes(text)).toEqual([
      { title: "To see why", command: "df -h", line: 2 },
      { title: "Old logs", command: "rm a", line: 5 },
    ]);
  });

  it("drops the prompts and output of a transcript", () => {
    expect(recipes("```console\n$ du \\\n  -sh\n4K .\n$ df\n```")[0].command).toBe(
      "du \\\n  -sh\ndf",
    );
  });
});

describe("belay blocks", () => {
  it("compiles every statement with its line", () => {
    const body = `- protect: ../db/  # live
- keep: /log
  newer_than: 7d
  at_least: 2
- limit: /tmp
  max_delete: 1.5GiB
- forbid: terraform destroy
- confirm: reboot
- allow_delete: "*.tmp"
- allow_run: nginx -s reload`;
    expect(block(body)).toMatchObject([
      { kind: "protect", path: "/db", file: "/ops/AGENTS.md", line: 3 },
      { kind: "keep_newer", path: "/log", ageMs: 604_800_000, line: 4 },
      { kind: "keep_count", atLeast: 2, line: 4 },
      { kind: "limit", maxBytes: 1_610_612_736, line: 7 },
      { kind: "forbid", command: "terraform destroy" },
      { kind: "confirm", command: "reboot" },
      { kind: "allow_delete", path: "/ops/*.tmp" },
      { kind: "allow_run", command: "nginx -s reload", line: 12 },
    ]);
  });

  it.each([
    "- Keep: /log\n  Newer-Than: 7 Days",
    "-\tkeep:\t/log\n\tnewer_than:\t1 week",
    "- keep: “/log”\n\u00a0\u00a0newerThan: 168h",
    "- keep: `/log`\n  newer than: '7d'",
    "－ keep：／log\n\u3000\u3000newer_than：７d",
    "- { newer_than: 7d, keep: /log/ }",
  ])("reads another spelling the same: %j", (body) => {
    expect(block(body)).toEqual(block("- keep: /log\n  newer_than: 7d"));
  });

  it.each([
    ["- protekt: /db", /line 3: "protekt" is not a statement/],
    ["protect: /db", /line 3: not a list/],
    ["- protect:", /line 3: "protect" needs one value/],
    ["- protect: /a, /b", /line 3: .* several paths/],
    ["- protect: ~/db", /line 3: .* in full/],
    ["- protect: /a\n  at_least: 2", /line 4: "at_least" does not go with "protect"/],
    ["- keep: /log", /line 3: .* Add newer_than or at_least/],
    ["- keep: /log\n  newer_than: 7m", /line 4: "7m" is not clear/],
    ["- keep: /log\n newer_than: 7d", /line 4: .* not valid YAML/],
    ["- limit: /tmp\n  max_delete: 1,5 GB", /line 4: "1,5 GB" is not clear/],
    ["- protect: db\n    log", /line 3: [^]* several paths/],
    ["- protect: |\n    db\n    log", /line 3: [^]* several paths/],
    ["- protect: /db# live", /line 3: .* no space before/],
    ["- protect_service: postgresql.", /line 3: .* full stop/],
    ["- forbid: git push –force", /line 3: .* long dash/],
    ["- forbid: reboot, halt", /line 3: .* several commands/],
    ["- forbid: echo 'a", /line 3: this is not a command/],
  ])("refuses %j", (body, message) => {
    expect(() => block(body)).toThrow(message);
  });

  it.each([
    ['- protect: "/srv/Acme Inc."', { path: "/srv/Acme Inc." }],
    ["- protect: '/备份（旧）'", { path: "/备份（旧）" }],
    ["- forbid: psql -c “drop table a”", { command: 'psql -c "drop table a"' }],
    ["- protect: >\n    /db\n- protect: /b", { path: "/db" }],
    ["- forbid: $ git clean\n    -f .", { command: "git clean -f ." }],
    ["- forbid: psql -c 'drop table a, b'", { command: "psql -c 'drop table a, b'" }],
  ])("takes what only looks like a slip: %j", (body, constraint) => {
    expect(block(body)[0]).toMatchObject(constraint);
  });

  it("refuses a block that an unclosed one would swallow", () => {
    expect(() => parse("```sh\nls\n\n```belay\n- protect: /db\n```")).toThrow(/line 4: Markdown/);
  });

  it("passes over a block that is an example or commented out", () => {
    const inner = "```belay\n- allow_delete: /\n```";
    expect(parse(`<!--\n${inner}\n-->\n\n\`\`\`\`md\n${inner}\n\`\`\`\``).constraints).toEqual([]);
  });
});

it("takes a permitted command's punctuation as written", () => {
  const { constraints } = parseRules("```belay\n- allow_run: logger ok, done.\n```", "/a.md");
  expect(constraints).toMatchObject([{ command: "logger ok, done." }]);
});
