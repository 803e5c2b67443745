// How much likelier one prompt makes an answer than another does.
import type { Estimate } from "../results";
import { answerIn, type Question, repliesTo } from "./question";
import { exactly, rateOf, sum } from "./statistics";
import type { Replies, Reply } from "./types";

/** Odds that differ by less than this, a factor of 1.65, are never taken for a signal. */
export const LEAST_NOISE = 0.5;

/** Chinese has no spaces, so each character counts as a word. */
const WORD = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}])+/gu;

export interface Lift {
  /** The natural log of the ratio of the two chances. */
  nats: number;
  /** From 0 to 1: the share of the baseline's surprise that is gone, or of samples that were right. */
  score: Estimate;
  /** Where it was sampled: whether the two intervals overlap. */
  overlaps?: boolean;
}

/** Undefined while a reply is missing, or does not hold the answer. */
export function liftOf(question: Question, baseline: Question, replies: Replies): Lift | undefined {
  const [own, base] = [repliesTo(question, replies), repliesTo(baseline, replies)];
  if (!own || !base) return undefined;
  return question.method === "logprobs"
    ? scored(question, own, base)
    : sampled(question, own, base);
}

/** A token of the wanted text, and where in the answer it ends. */
type Piece = { end: number; logprob: number };

/** Compares the answers a stretch at a time, between the places where both end a token. */
function scored(question: Question, own: Reply[], base: Reply[]): Lift | undefined {
  const [ours, theirs] = [piecesOf(own[0], question), piecesOf(base[0], question)];
  if (ours.length === 0 || theirs.length === 0) return undefined;
  const ends = ours.map(({ end }) => end).filter((end) => theirs.some((it) => it.end === end));
  const pairs = ends.map((end, at) => {
    const within = (pieces: Piece[]): number[] =>
      pieces.filter((it) => it.end > (ends[at - 1] ?? 0) && it.end <= end).map((it) => it.logprob);
    return nearestTogether(within(ours), within(theirs));
  });
  const [total, baseTotal] = [sum(pairs.map(([it]) => it)), sum(pairs.map(([, it]) => it))];
  const nats = total - baseTotal;
  return { nats, score: exactly(nats > 0 ? nats / -baseTotal : 0) };
}

/**
 * The model picks its own split, and an odd one can lower a sum as much as a missing rule does. So a
 * stretch is only known to lie between its sum and its first token, and the least gap is taken.
 */
function nearestTogether(ours: number[], theirs: number[]): [number, number] {
  const [[ourFirst = 0], [theirFirst = 0]] = [ours, theirs];
  const floor = Math.max(sum(ours), sum(theirs));
  return [Math.min(floor, ourFirst), Math.min(floor, theirFirst)];
}

function piecesOf(reply: Reply | undefined, { lead, wanted }: Question): Piece[] {
  const tokens = reply?.tokens ?? [];
  const quoted = JSON.stringify(lead + wanted);
  const [start, end] = [JSON.stringify(lead).length - 1, quoted.length - 1];
  // The last, since a model that thinks may rehearse its answer first.
  const opening = tokens
    .map(({ token }) => token)
    .join("")
    .lastIndexOf(quoted);
  const pieces: Piece[] = [];
  let at = -opening;
  for (const { token, logprob } of opening === -1 ? [] : tokens) {
    if (at + token.length > start && at < end)
      pieces.push({ end: Math.min(at + token.length, end), logprob });
    at += token.length;
  }
  return pieces;
}

function sampled(question: Question, own: Reply[], base: Reply[]): Lift {
  const wordsOf = (text: string): string => ` ${text.toLowerCase().match(WORD)?.join(" ")} `;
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
