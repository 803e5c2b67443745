// Compares the figures of a sentence, in any of several languages, with those of a statement.
import { DAY_MS, HOUR_MS } from "@/lib/base";
import { toTokens } from "../prose/tokens";
import type { Constraint } from "../types";
import type { Gist } from "./signs";

/** German, French, Spanish, Portuguese, Italian, Dutch and Russian. "One" is mostly an article. */
const NUMERALS: [number, string][] = [
  [2, "zwei|deux|dos|dois|duas|due|twee|два|две|двух"],
  [3, "drei|trois|tres|três|tre|drie|три|трёх|трех"],
  [4, "vier|quatre|cuatro|quatro|quattro|четыре|четырёх"],
  [5, "fünf|cinq|cinco|cinque|vijf|пять|пяти"],
  [7, "sieben|sept|siete|sete|sette|zeven|семь|семи"],
  [10, "zehn|dix|diez|dez|dieci|tien|десять|десяти"],
  [14, "vierzehn|quatorze|catorce|quattordici|veertien|четырнадцать"],
  [30, "dreißig|trente|treinta|trinta|trenta|dertig|тридцать"],
];
/** By how their words start in those languages, English, Chinese, Japanese and Korean. */
const AGES: [number, RegExp][] = [
  [HOUR_MS, /\b(?:hour|stunde|heure|hora|ore\b|uur)|час|小时|時間|시간/],
  [DAY_MS, /\b(?:day|tage?n?\b|jours?\b|d[ií]as?\b|giorn|dagen)|дн[ея]|сут|[\d一-十] ?[天日일]/],
  [7 * DAY_MS, /\b(?:week|weken|woche|semain|seman|settiman)|недел|[周週]|星期|\d주/],
  [31 * DAY_MS, /\b(?:month|monat|mois|mes(?:es|i)?\b|maand)|месяц|[个かヶ]月|개월/],
  [366 * DAY_MS, /\b(?:year|jahr|ans\b|años|anos|anni|jaar)|год|лет|[年년]/],
];
const SIZES: [number, RegExp][] = [
  [1e3, /\d ?(?:k[bo]|кб)/],
  [1e6, /\d ?(?:m[bo]|m\b|мб)/],
  [1e9, /\d ?(?:g[bo]|g\b|гб)/],
  [1e12, /\d ?(?:t[bo]|тб)/],
  [2 ** 20, /\d ?mib/],
  [2 ** 30, /\d ?gib/],
];

/** Every figure in digits is the statement's, and a statement's own figure is in the sentence. */
export function figuresAgree(statement: Constraint, gist: Gist): boolean {
  if (statement.kind === "only") return true;
  const digits = (gist.match(/\d+(?:[.,]\d+)?/g) ?? []).map((it) => Number(it.replace(",", ".")));
  const wanted = figuresOf(statement, gist);
  if (!wanted) return digits.length === 0;
  const said = digits.length > 0 ? digits : spelledIn(gist).filter((it) => wanted.includes(it));
  return said.length > 0 && said.every((it) => wanted.includes(it));
}

/** In the units that the sentence has. Undefined for a statement with no figure. */
function figuresOf(statement: Constraint, gist: Gist): number[] | undefined {
  const unitsOf = (units: [number, RegExp][]): number[] =>
    units.flatMap(([size, word]) => (word.test(gist) ? size : []));
  const [ages, sizes] = [unitsOf(AGES), unitsOf(SIZES)];
  if ("maxBytes" in statement) return sizes.map((it) => statement.maxBytes / it);
  const { ageMs = 0, atLeast = 0 } = statement as { ageMs?: number; atLeast?: number };
  if (ageMs) return ages.map((it) => ageMs / it);
  if (atLeast) return ages.length + sizes.length === 0 ? [atLeast] : [];
  return undefined;
}

function spelledIn(gist: Gist): number[] {
  const words = gist.split(/\P{L}+/u);
  const known = toTokens(gist, 1).flatMap(({ role, value }, at, all) => {
    if (role === "number") return Number(value);
    return role === "unit" && all[at - 1]?.text === "a" ? 1 : [];
  });
  const others = NUMERALS.filter(([, list]) => list.split("|").some((it) => words.includes(it)));
  return [...known, ...others.map(([value]) => value)];
}
