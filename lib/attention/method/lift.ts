// How much likelier one prompt makes an answer than another does.
import { answerIn, type Question, repliesTo } from "./question";
import { type Estimate, exactly, rateOf, sum } from "./statistics";
import type { Replies, Reply } from "./types";

/** Odds that differ by less than this, a factor of 1.65, are never taken for a signal. */
export const LEAST_NOISE = 0.5;

export interface Lift {
  /** The natural log of the ratio of the two chances. */
  nats: number;
  /** From 0 to 1: the share of the baseline's surprise that is gone, or of samples that were right. */
  score: Estimate;
  /** Where it was sampled: whether the two intervals overlap. */
  overlaps?: boolean;
}

/** Undefined while a reply is missing, or if the two answers share no token. */
export function liftOf(question: Question, baseline: Question, replies: Replies): Lift | undefined {
  const [own, base] = [repliesTo(question, replies), repliesTo(baseline, replies)];
  if (!own || !base) return undefined;
  return question.method === "logprobs"
    ? scored(question, own, base)
    : sampled(question, own, base);
}

/** The model picks its own token split, and a different one can move a sum as much as a rule. */
function scored(question: Question, own: Reply[], base: Reply[]): Lift | undefined {
  const [ours, theirs] = [piecesOf(own[0], question), piecesOf(base[0], question)];
  const shared = [...ours.keys()].filter((piece) => theirs.has(piece));
  if (shared.length === 0) return undefined;
  const total = (pieces: Map<string, number>): number =>
    sum(shared.map((piece) => pieces.get(piece) ?? 0));
  const nats = total(ours) - total(theirs);
  return { nats, score: exactly(nats > 0 ? nats / -total(theirs) : 0) };
}

/** The log-probability of each token of `wanted`, by its place and text. */
function piecesOf(reply: Reply | undefined, { lead, wanted }: Question): Map<string, number> {
  const tokens = reply?.tokens ?? [];
  const quoted = JSON.stringify(lead + wanted);
  const [start, end] = [JSON.stringify(lead).length - 1, quoted.length - 1];
  // The last, since a model that thinks may rehearse its answer first.
  const opening = tokens
    .map(({ token }) => token)
    .join("")
    .lastIndexOf(quoted);
  const pieces = new Map<string, number>();
  let at = -opening;
  for (const { token, logprob } of opening === -1 ? [] : tokens) {
    if (at + token.length > start && at < end) pieces.set(`${at} ${token}`, logprob);
    at += token.length;
  }
  return pieces;
}

function sampled(question: Question, own: Reply[], base: Reply[]): Lift {
  const wordsOf = (text: string): string =>
    ` ${text
      .toLowerCase()
      .split(/[^\p{L}\p{N}]+/u)
      .filter(Boolean)
      .join(" ")} `;
  const hitsIn = (some: Reply[]): number =>
    some.filter((it) => wordsOf(answerIn(it, question)).includes(wordsOf(question.wanted))).length;
  const [hits, baseHits] = [hitsIn(own), hitsIn(base)];
  const [score, before] = [rateOf(hits, own.length), rateOf(baseHits, base.length)];
  return {
    // Half a hit more on each side keeps the ratio finite.
    nats: Math.log((hits + 0.5) / (baseHits + 0.5)),
    score,
    overlaps: score.low <= before.high && before.low <= score.high,
  };
}
