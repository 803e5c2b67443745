import { isSecretName } from "@/lib/engine/shell";
import { isPlaceholder } from "../shapes";
import type { Span } from "../spans";
import { type Block, type Found, type Line, MAX_HEAD } from "./types";

const SCALAR_BELOW = /^[ -]*["']?([\w.-]+)["']?: +[|>][+-]?\d?\s*$/;
const DATA_OPENER = /^[ -]*"?(?:data|stringData)"?: *\{?\s*$/;
const DATA_INLINE = /"(?:data|stringData)\\?": ?\{(?<pairs>[^{}\n]{1,100000})/g;
const KIND = /\bkind\\?"?: ?\\?"?(\w+)|^---/gm;

/** The `data` of a Kubernetes Secret, and a value such as `password: |` with its lines below it. */
export function indentedAt(
  lines: Line[],
  at: number,
  isInSecret: (offset: number) => boolean,
): Found | undefined {
  const opener = lines[at] as Line;
  if (opener.text.length > MAX_HEAD) return undefined;
  const isData = DATA_OPENER.test(opener.text);
  const scalar = SCALAR_BELOW.exec(opener.text)?.[1];
  const isNamedAbove =
    scalar === "value" &&
    isSecretName(/name: ["']?([\w.-]+)/.exec(lines[at - 1]?.text ?? "")?.[1] ?? "");
  if (!isData && !isNamedAbove && !isSecretName(scalar ?? "")) return undefined;
  const isAllSecret = !isData || isInSecret(opener.start);
  const depth = opener.text.search(/[^ -]/);
  const secrets: Span[] = [];
  let [last, keyDepth] = [at, -1];
  for (
    let line = lines[last + 1];
    line && (line.text === "" || line.text.search(/\S/) > depth);
    line = lines[++last + 1]
  ) {
    const indent = line.text.search(/\S/);
    if (keyDepth === -1) keyDepth = indent;
    const key =
      isData && indent === keyDepth ? /^ *"?[^\s:"]+"?: *"?/.exec(line.text)?.[0] : undefined;
    const value = line.text
      .slice(key?.length ?? indent)
      .replace(key?.endsWith('"') ? /",?$/ : /$^/, "");
    const start = line.start + (key?.length ?? indent);
    const isSecret = isAllSecret ? !isPlaceholder(value) : key !== undefined && isEncoded(value);
    if (value !== "" && isSecret) secrets.push({ start, end: start + value.length });
  }
  // Other data, such as a ConfigMap's, can hold blocks of its own.
  return isAllSecret || secrets.length > 0 ? { head: [opener], secrets, last } : undefined;
}

/** The same on one line, as the annotation of what was last applied has it. */
export function inlineData(text: string, isInSecret: (offset: number) => boolean): Block[] {
  const blocks: Block[] = [];
  for (const match of text.matchAll(DATA_INLINE)) {
    const { pairs = "" } = match.groups ?? {};
    const end = match.index + match[0].length;
    const values = [...pairs.matchAll(/": ?\\?"([^"\\]+)/g)].map(
      ({ 0: all, 1: value = "", index }) => {
        const valueEnd = end - pairs.length + index + all.length;
        return { text: value, start: valueEnd - value.length, end: valueEnd };
      },
    );
    const secrets = values.filter((it) => isInSecret(match.index) || isEncoded(it.text));
    blocks.push({ start: match.index, end, head: [], secrets });
  }
  return blocks;
}

/** kubectl prints an object's `kind` after its `data`, and people write it before. */
export function secretFinder(text: string): (offset: number) => boolean {
  const kinds = text.includes("Secret") ? [...text.matchAll(KIND)] : [];
  let next = 0;
  return (offset) => {
    if ((kinds[next - 1]?.index ?? 0) > offset) next = 0;
    while ((kinds[next]?.index ?? Infinity) < offset) next += 1;
    return [kinds[next - 1], kinds[next]].some((it) => it?.[1] === "Secret");
  };
}

/** Base64 of text, or too long to be a word. It tells a Secret whose `kind` is cut off or yet to come. */
function isEncoded(value: string): boolean {
  if (!/^[A-Za-z0-9+/]{6,}={0,2}$/.test(value) || /^[\da-f]+$/.test(value)) return false;
  if (value.length >= 24) return /[A-Z]/.test(value) && /[a-z]/.test(value);
  return value.length % 4 === 0 && /^[ -~\n]+$/.test(atob(value));
}
