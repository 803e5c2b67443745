// Tells a sentence about a secret from the secret.

const STATUS =
  /^(?:[a-z]+(?:ed|ing)|not|set|unset|empty|blank|wrong|incorrect|correct|invalid|valid|unknown|weak|strong|secret|optional|mandatory|ok|good|bad|old|new|safe|stale|gone|hidden|known|lost|fine|here|there|below|above|different|unavailable)$/i;
const LINK =
  /^(?:an?|the|in|at|on|to|for|from|by|of|with|under|inside|too|very|still|now|never|always|only|also|no|kept|sent|read|held|shown|set|written|given|what|where|your|our|my|its|their|this|that|about|as|being|available|[a-z]+ly)$/i;

/** A word that says how a secret stands, such as "expired". */
export function isStatus(word: string): boolean {
  return STATUS.test(word);
}

/** A word with which a sentence goes on, such as "in". */
export function isLink(word: string): boolean {
  return LINK.test(word);
}

/** A passphrase is made of words too, but seldom of those that hold a sentence together. */
export function isSentence(text: string): boolean {
  const words = text.split(" ").map((it) => it.replace(/[.,;:]$/, ""));
  const opensPlainly = /^[A-Za-z][a-z]*$/.test(words[0] ?? "");
  return (
    words.length > 1 &&
    opensPlainly &&
    words.some((it) => isLink(it) || /^(?:not|is|was|[a-z]{3,}ed)$/.test(it))
  );
}
