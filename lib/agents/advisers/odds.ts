import type { ScoredToken } from "@/lib/platform/models";

/**
 * How likely the model found `chosen` against `other` as the value of a JSON field, from 0 to 1.
 * Undefined when the tokens do not show it. The two words must begin with different letters.
 */
export function oddsOfValue(
  tokens: ScoredToken[],
  field: string,
  chosen: string,
  other: string,
): number | undefined {
  const text = tokens.map(({ token }) => token).join("");
  // The last, since a model that thinks may rehearse its answer first.
  const key = [...text.matchAll(new RegExp(`"${field}"\\s*:\\s*"(?=${chosen}")`, "g"))].at(-1);
  if (!key) return undefined;

  let rest = key.index + key[0].length;
  for (const scored of tokens) {
    if (rest < scored.token.length)
      return weigh(scored, scored.token.slice(0, rest), chosen, other);
    rest -= scored.token.length;
  }
  return undefined;
}

/** `lead` is the part of the token that comes before the value, such as its opening quote. */
function weigh(
  taken: ScoredToken,
  lead: string,
  chosen: string,
  other: string,
): number | undefined {
  if (taken.rivals.length === 0) return undefined;
  const options = [taken, ...taken.rivals.filter(({ token }) => token !== taken.token)];
  const massOf = (word: string): number =>
    options
      .filter(({ token }) => token.length > lead.length && token.startsWith(lead))
      .filter(({ token }) => begins(word, token.slice(lead.length)))
      .reduce((sum, { logprob }) => sum + Math.exp(logprob), 0);

  // A word that is not among the rivals is at most as likely as the last of them.
  const against = massOf(other) || Math.exp(Math.min(...taken.rivals.map((it) => it.logprob)));
  const support = massOf(chosen);
  return support + against > 0 ? support / (support + against) : undefined;
}

function begins(word: string, piece: string): boolean {
  return `${word}"`.startsWith(piece) || piece.startsWith(`${word}"`);
}
