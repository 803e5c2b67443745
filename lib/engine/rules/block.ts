import { isMap, isScalar, isSeq, LineCounter, parseDocument, type ParsedNode } from "yaml";
import { type BelayError, isBelayError } from "@/lib/base";
import { type Field, mistake } from "./fields";
import { plain } from "./passages";
import { findSlip, type Written } from "./slips";
import { compileStatement } from "./statements";
import type { Constraint, Source } from "./types";

const SHAPE = 'Write each statement as a list item, such as "- protect: /var/db".';
const QUOTING =
  'Put a value in quotes if it starts with * or holds ": ", and a remark after " # ".';

const TAKES_LIST = /^(in|outside|named|(context|host|profile|folder|workspace)s?)$/;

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
    const fields = item.items.map(({ key, value }) =>
      toField(key, value, at(key.range[0]), source),
    );
    const constraints = compileStatement(fields, start);
    for (const field of fields) {
      const slip = findSlip(field);
      // Past a slip the statement stands as written, as it may name something after all.
      if (slip) refuse(mistake(field, slip));
    }
    return constraints;
  }
  return contents.items.flatMap((item) => {
    try {
      return compile(item);
    } catch (error) {
      return refuse(error);
    }
  });
}

function toField(
  keyNode: ParsedNode,
  node: ParsedNode | null,
  at: Source,
  block: string,
): Field & Written {
  const key = String(keyNode)
    .replace(/([a-z])([A-Z])|[\s-]+/g, "$1_$2")
    .toLowerCase();
  const items = isSeq(node) && TAKES_LIST.test(key) ? node.items : [node];
  const texts = items.map((it) => (isScalar(it) ? String(it.value).trim() : ""));
  const written = texts.join(", ");
  // Word processors curl quotes.
  const value = written.replace(/^[“‘](.*)[”’]$/, "$1").replace(/(?<=\s)“(.*?)”/g, '"$1"');
  if (value === "") throw mistake(at, `"${key}" needs one value on its line. ${QUOTING}`);
  if (isScalar(node) && node.type === "PLAIN" && node.tag) {
    throw mistake(at, `"${key}" has a value that starts with "!". Put it in quotes.`);
  }
  const source = node ? block.slice(node.range[0], node.range[1]) : "";
  const isQuoted = /^(["']|[“‘][^“”]*[”’]$)/.test(source);
  // YAML joins the lines of a value, so only the source still shows them.
  const spansLines = source
    .replace(/^[|>].*/, "")
    .trim()
    .includes("\n");
  return { key, value, source, isQuoted, spansLines, ...at };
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
