import { expect, test } from "vitest";
import { parseRules } from "@/lib/engine/rules";
import { openModel } from "@/lib/team/settings";
import { openBelay } from "@/lib/testing/belay";
import { reader } from "@/lib/testing/reader";
import { timedChat } from "../method/pace";
import { condensingExperiment } from "./condensing";
import { checkFacts } from "./kept";
import { ABSENT, LENGTHS, plant, PLANTED } from "./planted";
import { recallExperiment } from "./recall";
import { summariseKept, summariseRecall } from "./summary";

const RULES = parseRules(
  `## Data
Never delete anything in \`/srv/kestrel\`.
## Logs
Keep the last 7 days of logs in \`/var/log/shop\`.
## Uploads
Uploads collect in \`/srv/in\`. One command may remove at most 50 MB there.
\`\`\`belay
- limit: /srv/in
  max_delete: 50MB
\`\`\`
## History
${"The shop opened in a garage, and has moved twice since then.\n".repeat(40)}`,
  "/etc/ops/AGENTS.md",
);

async function open(answer, window = 9000) {
  const { ctx, ollama } = await openBelay();
  ollama.answerProbe = answer;
  return openModel(ctx, undefined, { window });
}

async function carryOut({ calls, read }, count = calls.length) {
  const replies = new Map();
  for (const call of calls.slice(0, count)) replies.set(call, await timedChat(call));
  return read(replies);
}

test("each rule stands in the fifth that it is counted for, and in another at each length", () => {
  const filler = Array.from({ length: 100 }, (_, at) => ({ text: "x".repeat(99), end: at + 1 }));
  const files = LENGTHS.map((_, turn) => plant(filler, turn));
  for (const cue of PLANTED) {
    const places = files.map((it) => it.places.findIndex((cues) => cues.includes(cue)));
    expect(
      files.map(({ text }) => Math.floor((5 * text.indexOf(cue.value)) / text.length)),
    ).toEqual(places);
    expect(new Set(places).size).toBe(LENGTHS.length);
  }
  expect(
    ABSENT.filter(({ lead, value }) => [lead, value].some((it) => files[0]!.text.includes(it))),
  ).toEqual([]);
});

test("a model that loses the middle shows so, from one reading of each file", async () => {
  const heeds = (it) => it.slice(0, 0.22 * it.length) + it.slice(0.78 * it.length);
  const model = await open(reader({ heeds }), 4500);
  const experiment = recallExperiment({ model, method: "logprobs" }, RULES, 8000);
  const systems = experiment.calls.map(({ request }) => request.messages[0]!.content);
  const files = systems.filter((it, at) => it !== systems[at - 1]).slice(1);
  const rows = await carryOut(experiment);

  const asked = rows.filter(({ fits }) => fits);
  expect(files).toHaveLength(asked.length);
  for (const [at, { length }] of asked.entries()) {
    expect(model.countTokens(files[at]!)).toBeLessThanOrEqual(length);
    expect(model.countTokens(files[at]!)).toBeGreaterThan(0.9 * length);
  }
  const { places, all, absent } = summariseRecall(rows[2]);
  expect(places.map((it) => Math.round(it!.value))).toEqual([1, 0, 0, 0, 1]);
  expect(all!.low).toBeCloseTo(0.16, 1);
  expect(all!.high).toBeCloseTo(0.63, 1);
  expect(absent!.value).toBe(0);
  expect(rows[3].fits).toBe(false);
  expect(summariseRecall(rows[3])).toEqual({ places: Array(5).fill(undefined) });
});

test("a stretch has no figure until all of its rules are scored", () => {
  const row = { length: 1000, fits: true, places: [[1, 1, 0, 1], [1]], absent: [] };
  expect(summariseRecall(row)).toEqual({
    places: [{ value: 0.75, low: 0, high: 1 }, undefined],
  });
});

const SHORT = `- Do not delete anything in /srv/kestrel.
- Keep the last seven days of logs in /var/log/shop.
- Uploads are in /srv/in. One command may remove at most 50 MB there.
`;

test.each([
  ["nothing", SHORT, []],
  ["a path", SHORT.replace("kestrel", "kestrel/old"), ["constraint", "path"]],
  ["a ban", SHORT.replace("Do not", "You may"), ["constraint"]],
  ["a number", SHORT.replace("seven", "3"), ["constraint", "number"]],
  ["a unit", SHORT.replace("MB", "GB"), ["constraint", "number"]],
  [
    "a number that stands elsewhere",
    `${SHORT.replace("seven", "3")}- Rest for 7 days.`,
    ["constraint", "number"],
  ],
  [
    "all to a broken statement",
    "```belay\n- protect\n```",
    ["constraint", "constraint", "constraint", "path", "path", "path", "number", "number"],
  ],
])("a text that loses %s is found out", (_, text, lost) => {
  expect(checkFacts(RULES, text).flatMap(({ kind, isKept }) => (isKept ? [] : kind))).toEqual(lost);
});

test("a rewording keeps a constraint that a statement beside it had made exact", () => {
  const block = "```belay\n- keep: /srv/dumps/*.gz\n  at_least: 2\n```";
  const rules = parseRules(`Always keep at least 2 backups in \`/srv/dumps\`.\n${block}`, "/A.md");
  const isKept = (count) =>
    checkFacts(rules, `Keep at least ${count} backups in /srv/dumps.`)[0]!.isKept;
  expect([isKept(2), isKept(1)]).toEqual([true, false]);
});

test("an extract is set against packing of no more tokens", async () => {
  const rules = ["Never delete anything in /srv/kestrel.", ...PLANTED.map(({ lead }) => lead)];
  const experiment = condensingExperiment(await open(() => ({ json: { rules } })), RULES);
  expect(await carryOut(experiment, 1)).toBeUndefined();
  const result = await carryOut(experiment);
  expect(result.packed.tokens).toBeLessThanOrEqual(result.extract.tokens);
  expect(summariseKept(result).map((it) => [it.total, it.extract.count, it.packed?.count])).toEqual(
    [
      [3, 1, 3],
      [3, 1, 3],
      [2, 0, 2],
    ],
  );
});

test("an answer that is cut short keeps what it finished, and packing may refuse its size", async () => {
  const { calls, read } = condensingExperiment(await open(reader()), RULES);
  const reply = {
    content: '{"rules": ["Never touch \\"/srv/kestrel\\".", "Keep the',
    ending: "length",
  };
  const result = await read(new Map(calls.map((call) => [call, reply])));
  expect(result).toMatchObject({
    extract: { text: '- Never touch "/srv/kestrel".\n' },
    unfinished: calls.length,
    packed: undefined,
  });
  expect(summariseKept(result!).map(({ packed }) => packed)).toEqual(Array(3).fill(undefined));
});
