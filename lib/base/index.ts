// Errors, input, time and text: the small things that every layer needs.
export { BATCH, batchesOf } from "./batches";
export { sha256, sha256OfFile } from "./digest";
export {
  asExpected,
  BelayError,
  type ErrorCode,
  isBelayError,
  isLineError,
  LineError,
  messageOf,
  systemCode,
} from "./errors";
export { groupBy } from "./group-by";
export { orBlank, parseInput, rowId, switchInput, typedText, wholeNumber } from "./input";
export { onceEach } from "./once-each";
export { oneAtATime } from "./one-at-a-time";
export { atOnce, each, flatEach, inOnePiece, inSlices, type Steps } from "./steps";
export { COMMON_WORDS } from "./text/common-words";
export { type Cell, csvHeader, csvLine } from "./text/csv";
export { decodeText, lineOf, REPLACEMENT } from "./text/decode";
export { chooseLines, type Line, linesOf, quoteExcerpt } from "./text/excerpt";
export { fieldsOf, tryJson } from "./text/fields";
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
} from "./text/format";
export { NameDecoder, nameFromBytes, onDisk } from "./text/raw-bytes";
export { readLimited } from "./text/read-limited";
export { escapeRegExp } from "./text/regexp";
export { scoreRelevance, termsOf } from "./text/relevance";
export { boundTokens, type CountTokens, rememberingCounts } from "./text/tokens";
export { cleanText } from "./text/untrusted";
export { DAY_MS, HOUR_MS, MINUTE_MS } from "./time";
