import { expect, test } from "vitest";
import { joinPrompt, splitPrompt } from "../influence/parts";
import { deriveZones } from "../position/zones";
import { liftOf } from "./lift";
import { ask } from "./question";
import { exactly, meanOf, median, rateOf, signTest } from "./statistics";

test("intervals and the sign test agree with published tables", () => {
  const rounded = ({ low, high }) => [low, high].map((it) => Number(it.toFixed(3)));
  expect(rounded(rateOf(8, 10))).toEqual([0.49, 0.943]);
  expect(rounded(rateOf(0, 10))).toEqual([0, 0.278]);
  expect(rounded(meanOf([4, 6, 8, 10, 12]))).toEqual([4.068, 11.932]);
  expect([signTest(6, 0), signTest(1, 5), signTest(0, 0)]).toEqual([1 / 32, 7 / 32, 1]);
  expect([median([3, 1, 2]), median([1, 4, 2, 3])]).toEqual([2, 2.5]);
});

test("a lift counts only the value, and of an odd split only the first token", () => {
  const model = { thinks: false };
  const wording = { messages: [], field: "line", lead: "in ", wanted: "var/db" };
  const [own, base] = [0, 1].map(() => ask({ model, method: "logprobs" }, wording));
  const lift = (...answers) => {
    const reply = (tokens) => ({
      tokens: Object.entries(tokens).map(([token, logprob]) => ({ token, logprob })),
    });
    return liftOf(
      own,
      base,
      new Map([own, base].map((it, at) => [it.calls[0], reply(answers[at])])),
    );
  };
  const ours = { '{"line":"': -9, in: -7, " var": -1, "/": -0.5, db: -0.5, '"}': -3 };
  const theirs = { '{"line":"': -1, in: -1, " v": -15, ar: -9, "/": -1, db: -3, '"}': -1 };
  expect(lift(ours, theirs)).toEqual({ nats: 17, score: exactly(17 / 19) });
  expect(lift(ours, { ...theirs, " v": -0.5, "/": -0.5, db: -0.5 }).nats).toBe(0);
  expect(lift(ours, { '{"line":"in': -5 })).toBeUndefined();
});

test("a section is one unit with all its repeats, and its example another", () => {
  const repeat = "---CRITICAL---\n[R2] Logs\nKeep a week.\n---CRITICAL---\n";
  const messages = [
    {
      role: "system",
      content: `Plan.\n${repeat}\n[R2] Logs\nOld ones go.\n\`\`\`sh\n[R9] no label\n\`\`\`\n`,
    },
    { role: "user", content: `Host: a\n${repeat}\nTask:\n[R2] Logs\nquoted` },
  ];
  const { parts, units } = splitPrompt(messages);
  expect(joinPrompt(messages, parts)).toEqual(messages);
  expect(units.map(({ id }) => id)).toEqual(["R2", "R2 example"]);
  const left = JSON.stringify(
    joinPrompt(
      messages,
      parts.filter(({ unit }) => unit !== "R2"),
    ),
  );
  expect(left).not.toMatch(/Keep a week|Old ones/);
  expect(left).toMatch(/no label.*quoted/);
});

test("zones reach only as far as every cell is good", () => {
  const row = (tokens, ...scores) => ({
    tokens,
    cells: scores.map((it, at) => ({ offset: (at * tokens) / 4, score: it && exactly(it) })),
  });
  const good = row(1000, 0.9, 0.9, 0.9, 0.9, 0.9);
  const rows = [good, row(2000, 0.9, 0.8, 0.5, 0.8, 0.9), row(4000, 0.9, 0.8, 0.1, 0.9, 0.9)];
  expect(deriveZones({ rows }, 0.7)).toEqual({
    headTokens: 500,
    tailTokens: 500,
    fileTokens: 1000,
  });
  expect(deriveZones({ rows: [good] }, 0.7)).toEqual({
    headTokens: 1000,
    tailTokens: 1000,
    fileTokens: 1000,
  });
  expect(deriveZones({ rows: [row(1000, 0.1, 0.1)] }, 0.7)).toEqual({
    headTokens: 0,
    tailTokens: 0,
    fileTokens: 0,
  });
  expect(deriveZones({ rows: [row(1000, 0.9, undefined)] }, 0.7)).toBeNull();
});
