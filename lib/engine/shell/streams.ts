import { HOLE, isKnown } from "./holes";

/** Output that is worked out only if something depends on it, as that may take a listing. */
export type Text = () => Promise<string>;

export function fixed(text: string): Text {
  return async () => text;
}

export class Output {
  readonly chunks: Text[] = [];

  /** Text printed in more doubt than this may or may not appear. */
  constructor(
    readonly doubt: number,
    readonly isTerminal: boolean = false,
  ) {}

  readonly text: Text = async () => {
    let all = "";
    for (const chunk of this.chunks) all += await chunk();
    return all;
  };
}

export class Input {
  /** How much `read` has taken. */
  offset = 0;
  private loaded?: Promise<string>;
  private claimed = false;

  /** `isOpen`: more may be typed at any time. */
  constructor(
    private readonly source: Text,
    private readonly isOpen: boolean = false,
  ) {}

  /** Hands the rest to a program. How much of it the program leaves is not known. */
  claim(): Text {
    const { claimed, offset } = this;
    this.claimed = true;
    return async () => {
      const text = await this.load();
      return claimed && text !== "" ? HOLE : text.slice(offset);
    };
  }

  /** The next line, or undefined if that is not known. `ended` says that it had its delimiter. */
  async line(delimiter: string): Promise<{ text: string; ended: boolean } | undefined> {
    if (this.isOpen) return undefined;
    const all = await this.load();
    if ((this.claimed && all !== "") || (this.offset === 0 && !isKnown(all))) return undefined;
    const end = all.indexOf(delimiter, this.offset);
    const text = all.slice(this.offset, end === -1 ? undefined : end);
    this.offset = end === -1 ? all.length : end + 1;
    return { text, ended: end !== -1 };
  }

  private load(): Promise<string> {
    return (this.loaded ??= this.source());
  }
}
