import { scoreRelevance, termsOf } from "@/lib/base";
import type { Section } from "../types";

/** A section must score this much of what the best one does. */
const NEAR_BEST = 0.4;
/** The same for cosines, which are measured from their mean, as unrelated texts are far from 0. */
const NEAR_MOST_SIMILAR = 0.7;
/** The usual constant of reciprocal rank fusion. */
const FUSION = 60;
/** These say how a task is put, and not what it is about. */
const PHRASING =
  /\b(how|what|which|why|where|when|who|much|many|can|could|you|i|there|has|have|was|does|did|show|tell|now)\b|请|帮我|一下/gi;

/** Each list has the best first. */
export interface Retrieved {
  /** The sections that the task is about. */
  found: Section[];
  /** Those of them whose heading it names. */
  named: Section[];
  /** Every section that has anything in common with it. */
  related: Section[];
}

/** `similarities` has a cosine for each section. */
export function retrieve(sections: Section[], task: string, similarities?: number[]): Retrieved {
  const query = task.replace(PHRASING, " ");
  const byWords = scoreWords(sections, query);
  const byMeaning = similarities ? aboveMean(similarities) : [];
  const toSections = (indexes: number[]): Section[] => indexes.flatMap((at) => sections[at] ?? []);

  const related = toSections(fuse([leaders(byWords, 0), leaders(byMeaning, 0)]));
  const best = fuse([leaders(byWords, NEAR_BEST), leaders(byMeaning, NEAR_MOST_SIMILAR)]);
  // A path or another rare word can outscore all else that the task names.
  const said = new Set(termsOf(query));
  const named = related.filter(({ title }) => isNamed(title, said));
  return { found: [...new Set([...toSections(best), ...named])], named, related };
}

function isNamed(title: string, said: Set<string>): boolean {
  const terms = termsOf(title.replace(/^[\d.]+\)? /, ""));
  return terms.length > 0 && terms.filter((it) => said.has(it)).length >= terms.length / 2;
}

function scoreWords(sections: Section[], query: string): number[] {
  const score = (field: "title" | "text"): number[] =>
    scoreRelevance(
      query,
      sections.map((it) => it[field]),
    );
  const inTitle = score("title");
  return score("text").map((inText, at) => inText + (inTitle[at] ?? 0));
}

function aboveMean(cosines: number[]): number[] {
  const mean = cosines.reduce((sum, cosine) => sum + cosine, 0) / cosines.length;
  return cosines.map((cosine) => cosine - mean);
}

/** One ranking of the indexes that any of the rankings holds. */
function fuse(rankings: number[][]): number[] {
  const fused: number[] = [];
  for (const ranking of rankings) {
    for (const [rank, at] of ranking.entries()) fused[at] = (fused[at] ?? 0) + 1 / (FUSION + rank);
  }
  return leaders(fused, 0);
}

/** The indexes of the scores above 0 that are at least `share` of the best, highest first. */
function leaders(scores: number[], share: number): number[] {
  const ranked = [...scores.entries()].filter(([, it]) => it > 0).sort(([, a], [, b]) => b - a);
  const least = (ranked[0]?.[1] ?? 0) * share;
  return ranked.flatMap(([at, score]) => (score >= least ? at : []));
}
