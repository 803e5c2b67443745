import { findSecrets } from "../find";
import { MASK } from "../spans";

const MIN_LENGTH = 6;
/** The end of a quotation, an expansion, a path, or a pattern to search for. */
const SYNTAX = /^[\s|;&<>)$`~./]|\$[({]|`|\[.*\]|\.[*+]|\\[wSd]/;
const DUMMY = /^(?:change_?me|example|password|redacted|secret|x+|your[_-].*)$/i;
/** What follows is more often the name of a secret, or a file to search for the word. */
const WEAK_LABEL = /(?:--secret[= ]["']?|(?<![\w-])password )$/i;
/** What follows is a password even if it is a plain word. */
const STRONG_LABEL = /(?:(?:PASS(?:WORD|WD)?|_PWD)=|--password=| -p ?|(?:-u |:\/\/)[\w.-]*:)["']?$/;

/** Whether a masked command still shows a secret. Stricter than masking, as it leads to refusal. */
export function showsSecret(masked: string): boolean {
  return findSecrets(masked, [], true).some(({ start, end }) => {
    const value = masked.slice(start, Math.min(end, start + 200));
    const label = masked.slice(Math.max(0, start - 80), start);
    if (value.length < MIN_LENGTH || value.includes(MASK) || !/[a-z]/i.test(value)) return false;
    if (SYNTAX.test(value) || DUMMY.test(value) || WEAK_LABEL.test(label)) return false;
    return /\d/.test(value) || STRONG_LABEL.test(label);
  });
}
