import { scoreRelevance } from "@/lib/text/relevance";
import type { Section } from "../types";

const MOST_SECTIONS = 4;
/** A section must score this much of what the best one does. */
const NEAR_BEST = 0.4;
/** The same for cosines, which are measured from their mean, as unrelated texts are far from 0. */
const NEAR_MOST_SIMILAR = 0.7;
/** The usual constant of reciprocal rank fusion. */
const FUSION = 60;
/** These say how a task is put, and not what it is about. */
const PHRASING =
  /\b(how|what|which|why|where|when|who|much|many|can|could|you|i|there|has|have|was|does|did|show|tell|now)\b|请|帮我|一下/gi;

/** The sections that a task is about, best first. `similarities` has a cosine for each. */
export function retrieve(sections: Section[], task: string, similarities?: number[]): Section[] {
  const rankings = [byWords(sections, task), similarities ? byMeaning(similarities) : []];
  const fused = sections.map(() => 0);
  for (const ranking of rankings) {
    for (const [rank, at] of ranking.entries()) fused[at] = (fused[at] ?? 0) + 1 / (FUSION + rank);
  }
  return leaders(fused, 0).flatMap((at) => sections[at] ?? []);
}

function byWords(sections: Section[], task: string): number[] {
  const query = task.replace(PHRASING, " ");
  const score = (field: "title" | "text"): number[] =>
    scoreRelevance(
      query,
      sections.map((it) => it[field]),
    );
  const inTitle = score("title");
  const scores = score("text").map((inText, at) => inText + (inTitle[at] ?? 0));
  return leaders(scores, NEAR_BEST);
}

function byMeaning(cosines: number[]): number[] {
  const mean = cosines.reduce((sum, cosine) => sum + cosine, 0) / cosines.length;
  return leaders(
    cosines.map((cosine) => cosine - mean),
    NEAR_MOST_SIMILAR,
  );
}

/** The indexes of the highest scores above 0 that are at least `share` of the best. */
function leaders(scores: number[], share: number): number[] {
  const ranked = [...scores.entries()].filter(([, it]) => it > 0).sort(([, a], [, b]) => b - a);
  const least = (ranked[0]?.[1] ?? 0) * share;
  return ranked.slice(0, MOST_SECTIONS).flatMap(([at, score]) => (score >= least ? at : []));
}
