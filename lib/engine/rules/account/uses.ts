import { isWithin } from "@/lib/engine/shell";
import { pathsOf } from "../prose/literals";
import { is, type Token } from "../prose/tokens";
import { parseDuration, parseSize } from "../quantities";
import type { Constraint } from "../types";

/** Tells which words of a sentence went into its constraints. */
export class Uses {
  private readonly file: string;
  private readonly paths: string[];
  /** Of the commands and resources. */
  private readonly words: Set<string>;
  private readonly amounts: number[];

  constructor(constraints: Constraint[]) {
    this.file = constraints[0]?.file ?? "";
    this.paths = constraints.flatMap((it) => ("path" in it ? it.path : []));
    const named = constraints.map((it) =>
      "command" in it ? it.command : "resource" in it ? it.name : "",
    );
    this.words = new Set(named.flatMap(wordsIn));
    this.amounts = constraints.flatMap((it) => {
      if (it.kind === "keep_newer") return it.ageMs;
      if (it.kind === "keep_count") return it.atLeast;
      return it.kind === "limit" ? it.maxBytes : [];
    });
  }

  get hasAmounts(): boolean {
    return this.amounts.length > 0;
  }

  name(text: string): boolean {
    // "Never run `rm -rf` on `/data`" becomes a rule about the path alone.
    if (this.words.size === 0) return /^rm\b/.test(text) || this.isPath(text);
    const words = wordsIn(text.replace(/<[^>]*>|^origin\//g, ""));
    return this.isPath(text) || words.every((it) => this.words.has(it));
  }

  word(token: Token, next?: Token): boolean {
    if (is(token, "number")) return this.isAmount(token.value ?? "", next);
    if (is(token, "unit")) return this.isAmount("1", token) || token.value === "fortnight";
    if (is(token, "act")) return this.name(token.value ?? "");
    return is(token, "literal", "branch") && this.name(token.text);
  }

  /** "`*.log` in `/var/db`" becomes one path, which uses both. */
  private isPath(text: string): boolean {
    const own = pathsOf(text, this.file);
    const isJoined = (path: string): boolean =>
      /\.[^/]+$/.test(path) && own.some((it) => isWithin(path, it));
    return this.paths.some(
      (path) =>
        own.includes(path) ||
        isJoined(path) ||
        path.endsWith(`/${text}`) ||
        path.endsWith(`/*${text}`),
    );
  }

  private isAmount(number: string, unit?: Token): boolean {
    const written = `${number}${unit?.value}`;
    const amount = is(unit, "unit")
      ? (parseDuration(written) ?? parseSize(written))
      : Number(number);
    return amount !== undefined && this.amounts.includes(amount);
  }
}

function wordsIn(text: string): string[] {
  return text.toLowerCase().match(/[a-z\d\u00c0-\uffff]+/g) ?? [];
}
