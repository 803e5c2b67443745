import { blocksOf } from "./blocks/blocks";
import { findSecrets } from "./find";
import { replaceSpans } from "./spans";

/** How far back and ahead a secret is recognised: twice the largest usual private key. */
const REACH = 16_384;

/** Masks text that arrives in pieces, holding back whatever may be the start of a secret. */
export class MaskingStream {
  /** The end of what was released, unmasked: it may hold the label of a secret yet to come. */
  private released = "";
  private held = "";

  constructor(private readonly known: string[]) {}

  /** Releases text only in bulk, so that a trickle of small pieces stays cheap. */
  write(text: string): string {
    this.held += text;
    return this.held.length > 4 * REACH ? this.flush() : "";
  }

  /** Releases every whole line, and all but the end of a very long one. */
  flush(): string {
    const length = Math.max(this.held.lastIndexOf("\n") + 1, this.held.length - REACH);
    const splitsCharacter = (this.held.codePointAt(length - 1) ?? 0) > 0xffff;
    return this.release(splitsCharacter ? length - 1 : length);
  }

  end(): string {
    return this.release(this.held.length);
  }

  private release(length: number): string {
    if (length === 0) return "";
    const text = this.released + this.held;
    const from = this.released.length;
    const to = from + length;
    const spans = findSecrets(text, this.known)
      .filter(({ start, end }) => end > from && start < to)
      .map(({ start, end }) => ({ start: start - from, end: end - from }));
    // A secret that began in an earlier piece has its mask already.
    const resumeAt = spans[0] && spans[0].start < 0 ? (spans.shift()?.end ?? 0) : 0;
    const masked = replaceSpans(this.held.slice(0, length), spans).slice(resumeAt);
    this.released = lead(text, Math.max(0, to - REACH)) + text.slice(Math.max(0, to - REACH), to);
    this.held = text.slice(to);
    return masked;
  }
}

/** What the text from `cut` on is still read by: the head of a long table, and the start of the cut line. */
function lead(text: string, cut: number): string {
  const block = cut > 0 && blocksOf(text).find(({ start, end }) => start < cut && cut <= end);
  if (!block) return "";
  const lineStart = text.lastIndexOf("\n", cut - 1) + 1;
  const head = block.head.filter(({ start }) => start < lineStart).map((it) => `${it.text}\n`);
  return head.join("") + text.slice(lineStart, Math.min(cut, lineStart + REACH));
}
