// A setting whose value goes on below its name: a YAML list, or a quotation that spans lines.
import { isSecretName } from "@/lib/engine/shell";
import { isPlaceholder } from "../shapes";
import { type Found, type Line, MAX_HEAD } from "./types";

/** "Passwords:" heads a list in a document, not in a settings file. */
const LIST_OPENER = /^ *([a-z][\w.-]*|[A-Z_\d]+):$/;
/** One word or one quotation. An item such as `name: db` is a setting of its own. */
const LIST_ITEM = /^ *- +(?:"[^"]*"|'[^']*'|\S*[^\s:])$/;
const OPEN_QUOTE = /^\s*(?:export )?([\w.-]+) ?[=:] ?(?:(")(?!\$)[^"]*|(')[^']*)$/;
const NEXT_SETTING = /^(?:export )?[A-Z_][A-Z_\d]*=[^=]/;
const MAX_QUOTED_LINES = 200;

export function continuedAt(lines: Line[], at: number): Found | undefined {
  const opener = lines[at] as Line;
  if (opener.text.length > MAX_HEAD) return undefined;
  const [, name = "", double, single] =
    LIST_OPENER.exec(opener.text) ?? OPEN_QUOTE.exec(opener.text) ?? [];
  if (!isSecretName(name.replace(/(?<=token|key)s$/i, ""))) return undefined;
  const quote = double ?? single;
  const values = quote ? restOfQuotation(lines, at, quote) : itemsBelow(lines, at, name);
  if (values.length === 0) return undefined;
  const secrets = values.filter(({ text }) => text !== "" && !isPlaceholder(text));
  return { head: [opener], secrets, last: at + values.length };
}

function itemsBelow(lines: Line[], at: number, name: string): Line[] {
  // Compose and Kubernetes list the names of secrets under these.
  if (/secrets$/i.test(name)) return [];
  const items: Line[] = [];
  for (let line; (line = lines[at + items.length + 1]) && LIST_ITEM.test(line.text);) {
    const [lead = "", quote = ""] = /^ *- +(["']?)/.exec(line.text) ?? [];
    items.push(partOf(line, lead.length, line.text.length - quote.length));
  }
  return items;
}

/** Output arrives line by line, so the closing quote may not be there yet. */
function restOfQuotation(lines: Line[], at: number, quote: string): Line[] {
  const parts: Line[] = [];
  for (const line of lines.slice(at + 1, at + 1 + MAX_QUOTED_LINES)) {
    if (line.text === "" || NEXT_SETTING.test(line.text)) break;
    const close = line.text.indexOf(quote);
    parts.push(partOf(line, 0, close === -1 ? line.text.length : close));
    if (close !== -1) break;
  }
  return parts;
}

function partOf({ text, start }: Line, from: number, to: number): Line {
  return { text: text.slice(from, to), start: start + from, end: start + to };
}
