import { isMap, isScalar, isSeq, LineCounter, parseDocument, type ParsedNode } from "yaml";
import { mistake, type Field } from "./fields";
import { compileStatement } from "./statements";
import type { Constraint, Source } from "./types";

const SHAPE = 'Write each statement as a list item, such as "- protect: /var/db".';
const QUOTING = 'Put a value in quotes if it starts with * or holds ": ".';

/** Compiles the text of a `belay` block whose opening fence stands at `fence`. */
export function parseBlock(text: string, fence: Source): Constraint[] {
  const lineCounter = new LineCounter();
  const options = { lineCounter, schema: "failsafe", prettyErrors: false } as const;
  const { contents, errors } = parseDocument(tidy(text), options);
  const at = (offset: number): Source => ({
    file: fence.file,
    line: fence.line + lineCounter.linePos(offset).line,
  });

  const [error] = errors;
  if (error) {
    const cause = `the belay block is not valid YAML (${error.message}).`;
    throw mistake(at(error.pos[0]), `${cause} Line up the keys of a statement. ${QUOTING}`);
  }
  if (contents === null) return [];
  if (!isSeq<ParsedNode>(contents)) throw mistake(at(contents.range[0]), `not a list. ${SHAPE}`);

  return contents.items.flatMap((item) => {
    const start = at(item.range[0]);
    if (!isMap<ParsedNode, ParsedNode | null>(item)) {
      throw mistake(start, `not a statement. ${SHAPE}`);
    }
    const fields = item.items.map(({ key, value }) => toField(key, value, at(key.range[0])));
    return compileStatement(fields, start);
  });
}

function toField(keyNode: ParsedNode, node: ParsedNode | null, at: Source): Field {
  const key = String(keyNode)
    .replace(/([a-z])([A-Z])|[\s-]+/g, "$1_$2")
    .toLowerCase();
  const written = isScalar(node) ? String(node.value).trim() : "";
  // Word processors curl quotes.
  const value = written.replace(/^[“‘](.*)[”’]$/, "$1");
  if (value === "") throw mistake(at, `"${key}" needs one value on its line. ${QUOTING}`);
  if (isScalar(node) && node.type === "PLAIN" && node.tag) {
    throw mistake(at, `"${key}" has a value that starts with "!". Put it in quotes.`);
  }
  return { ...at, key, value };
}

/** Undoes what editors do to YAML, keeping every line where it is. */
function tidy(text: string): string {
  return text
    .replace(/[\u00a0\u2007\u202f]/g, " ")
    .replace(/[\u200b\ufeff]/g, "")
    .replace(/^([ \t]*)[-–—][ \t]*\t/gm, "$1- ")
    .replace(/^([ \t]*)[–—] /gm, "$1- ")
    .replace(/^[ \t]+/gm, (indent) => indent.replaceAll("\t", "  "))
    .replace(/^([ -]*[\w ]+:[ \t]+)`([^`'\n]+)`/gm, "$1'$2'");
}
