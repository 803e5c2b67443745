// Cuts an SQL statement at its keywords. Each part keeps the text as it was written.
import type { Token } from "@/lib/engine/shell";

const LOCKING =
  / (for (no key |key )?(update|share)( of \w+)?|lock in share mode)( skip locked| nowait)?(?= )/;

/** A run of one statement's tokens. */
export class Clause {
  constructor(
    readonly tokens: Token[],
    private readonly script: string,
  ) {}

  get text(): string {
    return this.script.slice(this.tokens[0]?.start ?? 0, this.tokens.at(-1)?.end ?? 0);
  }

  /** Its words and signs outside brackets, in lower case. Any other token is `?`. */
  get outline(): string {
    const spell = ({ type, text }: Token): string => (/word|sign/.test(type) ? text : "?");
    return this.outerTokens.map(spell).join(" ");
  }

  /** Every word and quoted name in it, in lower case. */
  get names(): string[] {
    return this.tokens.filter(isName).map(({ text }) => text.toLowerCase());
  }

  get isEmpty(): boolean {
    return this.tokens.length === 0;
  }

  slice(start: number, end?: number): Clause {
    return new Clause(this.tokens.slice(start, end), this.script);
  }

  /** Without any of these words at its start. */
  after(...words: string[]): Clause {
    const start = this.tokens.findIndex((it) => !isAmong(it, words));
    return this.slice(start === -1 ? this.tokens.length : start);
  }

  /** Without any `FOR UPDATE` and its like, which a count must not take. */
  withoutLocking(): Clause {
    const spelled = this.tokens.map(({ type, text }) => (type === "word" ? text : "?")).join(" ");
    const found = LOCKING.exec(spelled);
    if (!found) return this;
    const at = spelled.slice(0, found.index).split(" ").length;
    const length = found[0].split(" ").length - 1;
    const { text, tokens } = this.slice(at, at + length);
    const start = tokens[0]?.start ?? 0;
    const script =
      this.script.slice(0, start) +
      " ".repeat(text.length) +
      this.script.slice(start + text.length);
    return new Clause(this.tokens.toSpliced(at, length), script).withoutLocking();
  }

  /** What comes before the first of these keywords outside brackets, and the rest from it on. */
  cutAt(...keywords: string[]): [Clause, Clause] {
    const found = this.outerTokens.find((token, index, all) => {
      // As in `orders.limit` and `IS DISTINCT FROM`.
      const isOtherUse = isAmong(all[index - 1], [".", "distinct"]);
      return isAmong(token, keywords) && !isOtherUse;
    });
    const at = found ? this.tokens.indexOf(found) : this.tokens.length;
    return [this.slice(0, at), this.slice(at)];
  }

  /** Its parts between commas outside brackets. */
  items(): Clause[] {
    const commas = this.outerTokens.filter((it) => isAmong(it, [","]));
    const ends = [...commas.map((it) => this.tokens.indexOf(it)), this.tokens.length];
    return ends.map((end, index) => this.slice((ends[index - 1] ?? -1) + 1, end));
  }

  /** The name at its start, such as `shop."Orders"`, and the rest. */
  cutName(): [Clause, Clause] {
    const { tokens } = this;
    let end = isName(tokens[0]) ? 1 : 0;
    while (end > 0 && isAmong(tokens[end], ["."]) && isName(tokens[end + 1])) end += 2;
    return [this.slice(0, end), this.slice(end)];
  }

  /** The parts of a name, without their quotes and in their own case. */
  get parts(): string[] {
    return this.tokens
      .filter(isName)
      .map((it) => (it.type === "name" ? it.text : this.script.slice(it.start, it.end)));
  }

  private get outerTokens(): Token[] {
    let depth = 0;
    return this.tokens.filter((token) => {
      if (isAmong(token, [")", "]"])) depth -= 1;
      const isOuter = depth === 0;
      if (isAmong(token, ["(", "["])) depth += 1;
      return isOuter;
    });
  }
}

function isName(token: Token | undefined): boolean {
  return token?.type === "word" || token?.type === "name";
}

function isAmong(token: Token | undefined, words: string[]): boolean {
  return (token?.type === "word" || token?.type === "sign") && words.includes(token.text);
}
