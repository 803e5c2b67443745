/* eslint-disable no-control-regex -- removing control characters is this module's job */

/** Colours and cursor moves; titles and links; and the short sequences. */
const ESCAPE_SEQUENCE =
  /\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|[\]PX^_][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|[ -/]{0,4}[0-~])/g;
/** An ending whose meaning depends on what comes next. */
const UNFINISHED =
  /(?:\x1b(?:\[[0-?]{0,64}[ -/]{0,4}|[\]PX^_][^\x07\x1b\n]{0,2048}\x1b?|[ -/]{0,4})|\r)$/;
/** All but tab and line feed, and the marks that reorder text on the page. */
const CONTROL = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Turns the bytes that a program writes, however they are split, into text fit for a page. */
export class PlainTextDecoder {
  private readonly utf8 = new TextDecoder();
  private held = "";

  write(chunk: Uint8Array): string {
    const text = this.held + this.utf8.decode(chunk, { stream: true });
    this.held = UNFINISHED.exec(text)?.[0] ?? "";
    return plain(text.slice(0, text.length - this.held.length));
  }

  end(): string {
    return plain(this.held + this.utf8.decode());
  }
}

function plain(text: string): string {
  // A progress meter redraws its line after a carriage return; each drawing gets its own line.
  return text.replace(ESCAPE_SEQUENCE, "").replace(/\r\n?/g, "\n").replace(CONTROL, "");
}
