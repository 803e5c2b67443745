// Formatting, encodings, token bounds, relevance and excerpts.
export { COMMON_WORDS } from "./common-words";
export { decodeText, lineOf, REPLACEMENT } from "./decode";
export { chooseLines, type Line, linesOf, quoteExcerpt } from "./excerpt";
export { fieldsOf } from "./fields";
export {
  formatBytes,
  formatCodePoint,
  formatDuration,
  formatList,
  formatNumber,
  formatUtc,
  hasRawBytes,
  oneLine,
  plural,
} from "./format";
export { NameDecoder, nameFromBytes, onDisk } from "./raw-bytes";
export { readLimited } from "./read-limited";
export { escapeRegExp } from "./regexp";
export { scoreRelevance, termsOf } from "./relevance";
export { boundTokens, type CountTokens, rememberingCounts } from "./tokens";
export { cleanText } from "./untrusted";
