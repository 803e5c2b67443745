// What is counted of an agent's spend.

export const FIGURES = [
  "nanodollars",
  "inputTokens",
  "outputTokens",
  "cacheReadTokens",
  "cacheWriteTokens",
] as const;

export type Figure = (typeof FIGURES)[number];
export type AgentFigures = Record<Figure, number>;

/** Of each figure, for the whole team: $1,000,000. So no month's sum overflows in the database. */
export const MOST_A_DAY = 1e15;

export function eachFigure<Value>(valueOf: (figure: Figure) => Value): Record<Figure, Value> {
  const entries = FIGURES.map((figure) => [figure, valueOf(figure)]);
  return Object.fromEntries(entries) as Record<Figure, Value>;
}

export const EVERY_FIGURE = eachFigure(() => true as const);
