import { isMap, isScalar, isSeq, LineCounter, parseDocument, type ParsedNode } from "yaml";
import { type BelayError, isBelayError } from "@/lib/errors";
import { mistake, permitsCommand, type Field } from "./fields";
import { plain } from "./passages";
import { compileStatement } from "./statements";
import type { Constraint, Source } from "./types";

const SHAPE = 'Write each statement as a list item, such as "- protect: /var/db".';
const QUOTING = 'Put a value in quotes if it starts with * or holds ": ".';
/** Slips of typing with which a statement would match nothing. Quotes say that they are meant. */
const SLIPS: [RegExp, string][] = [
  // Not in a name of several words, such as "/srv/Acme Inc.".
  [/\w[.,]$(?<!\/[^/ ]+ [^/]+)/, "ends with a full stop or a comma. Remove that"],
  [/\S#\s/, 'has no space before its "#". Add one to start a comment'],
];

/** Takes a mistake that would otherwise be thrown. All that can still be compiled then is. */
export type OnMistake = (error: BelayError) => void;

/** Compiles the text of a `belay` block whose opening fence stands at `fence`. */
export function parseBlock(text: string, fence: Source, onMistake?: OnMistake): Constraint[] {
  const lineCounter = new LineCounter();
  const options = { lineCounter, schema: "failsafe", prettyErrors: false } as const;
  const source = tidy(text);
  const { contents, errors } = parseDocument(source, options);
  const at = (offset: number): Source => ({
    file: fence.file,
    line: fence.line + lineCounter.linePos(offset).line,
  });
  const refuse = (error: unknown): [] => {
    if (!onMistake || !isBelayError(error)) throw error;
    onMistake(error);
    return [];
  };

  const [error] = errors;
  if (error) {
    const cause = `the belay block is not valid YAML (${error.message}).`;
    return refuse(
      mistake(at(error.pos[0]), `${cause} Line up the keys of a statement. ${QUOTING}`),
    );
  }
  if (contents === null) return [];
  if (!isSeq<ParsedNode>(contents)) {
    return refuse(mistake(at(contents.range[0]), `not a list. ${SHAPE}`));
  }

  function compile(item: ParsedNode): Constraint[] {
    const start = at(item.range[0]);
    if (!isMap<ParsedNode, ParsedNode | null>(item)) {
      throw mistake(start, `not a statement. ${SHAPE}`);
    }
    const fields = item.items.map(({ key, value }) => ({
      ...toField(key, value, at(key.range[0])),
      spansLines: value !== null && spansLines(value, source),
    }));
    return compileStatement(fields, start);
  }
  return contents.items.flatMap((item) => {
    try {
      return compile(item);
    } catch (error) {
      return refuse(error);
    }
  });
}

function toField(keyNode: ParsedNode, node: ParsedNode | null, at: Source): Field {
  const key = String(keyNode)
    .replace(/([a-z])([A-Z])|[\s-]+/g, "$1_$2")
    .toLowerCase();
  const written = isScalar(node) ? String(node.value).trim() : "";
  // Word processors curl quotes.
  const value = written.replace(/^[“‘](.*)[”’]$/, "$1").replace(/(?<=\s)“(.*?)”/g, '"$1"');
  if (value === "") throw mistake(at, `"${key}" needs one value on its line. ${QUOTING}`);
  if (isScalar(node) && node.type === "PLAIN" && node.tag) {
    throw mistake(at, `"${key}" has a value that starts with "!". Put it in quotes.`);
  }
  const isBare = isScalar(node) && node.type === "PLAIN" && value === written;
  const slip =
    isBare && !permitsCommand(key) && SLIPS.find(([pattern]) => pattern.test(value))?.[1];
  if (slip) throw mistake(at, `"${value}" ${slip}, or put the value in quotes if it is meant.`);
  return { ...at, key, value };
}

/** YAML joins the lines of a value, so only the source still shows them. */
function spansLines({ range: [start, end] }: ParsedNode, source: string): boolean {
  const withoutHeader = source.slice(start, end).replace(/^[|>].*/, "");
  return withoutHeader.trim().includes("\n");
}

/** Full-width characters as plain ones, but in a Chinese name, which may really hold them. */
function narrowed(text: string): string {
  return text
    .replace(/^([^:：\n]*)：[ \t]*/gm, "$1: ")
    .replace(/\S+/g, (word) => (/[\u4e00-\u9fff]/.test(word) ? word : plain(word)));
}

/** Undoes what editors do to YAML, keeping every line where it is. */
export function tidy(text: string): string {
  return narrowed(text)
    .replace(/[\u00a0\u2007\u202f\u3000]/g, " ")
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/^([ \t]*)[-–—][ \t]*\t/gm, "$1- ")
    .replace(/^([ \t]*)[–—] /gm, "$1- ")
    .replace(/^[ \t]+/gm, (indent) => indent.replaceAll("\t", "  "))
    .replace(/^([ -]*[\w ]+:[ \t]+)`([^`'\n]+)`/gm, "$1'$2'");
}
