import { doubtAt, inDoubt, subshell, unknown, type WalkContext } from "../context";
import { matchInShell } from "../dialects/globs";
import { mayBe, readsAs } from "../dialects/shell";
import { hidesExpansion, programPath } from "../dialects/zsh-words";
import { escapeGlob, hasGlob } from "../glob";
import { HOLE, isKnown } from "../holes";
import { LIMITS } from "../limits";
import type { Syntax } from "../parse";
import { fixed, Input, Output } from "../streams";
import { calculate, numberText } from "./arithmetic";
import { atomsOf, expandBraces, type Atom } from "./atoms";
import { expandParameter } from "./parameters";

/** `bare` text can hold globs, `split` text is split into words, and `expanded` text is both. */
type Piece = { text: string; is: "quoted" | "bare" | "split" | "expanded" } | typeof BREAK;

interface Field {
  text: string;
  pattern: string;
}

/** Stands between the items of `"$@"`. */
const BREAK = { text: " ", is: "break" } as const;
/** Words up to this long are still expanded past the limit, as they may name a file. */
const LONGEST_PATH = 4096;
const PLAIN = /^(?!=)[^\\~{*?[$]*$/;

/** The arguments that words become: braces, tildes, substitutions, splitting, then globs. */
export async function expandWords(
  words: readonly Syntax.Word[],
  at: WalkContext,
): Promise<string[]> {
  const results: string[] = [];
  for (const word of words) {
    if (isPlain(word)) {
      results.push(word.value);
      continue;
    }
    const quoted = quotedText(word);
    if (quoted !== undefined) {
      at.trace.budget.spend("expansion", quoted.length);
      results.push(quoted);
      continue;
    }
    const program = word.text.startsWith("=") && (await programPath(word.text, at));
    if (program) results.push(program);
    for (const atoms of program ? [] : alternatives(atomsOf(word), at)) {
      for (const field of split(await piecesOf(atoms, at), at))
        for (const text of await glob(field, at)) results.push(text);
    }
  }
  return results;
}

/** Whether the word stands for itself, as most do. */
export function isPlain(word: Syntax.Word): boolean {
  return !word.parts && PLAIN.test(word.text);
}

/** What stands between the quotes of a short word such as `'a b'`. */
function quotedText({ parts }: Syntax.Word): string | undefined {
  const only = parts?.length === 1 ? parts[0] : undefined;
  if (only?.type !== "SingleQuoted" || only.value.includes("\0")) return undefined;
  return only.value.length <= LONGEST_PATH ? only.value : undefined;
}

/** dash has no brace expansion. */
function alternatives(atoms: Atom[], at: WalkContext): Atom[][] {
  const all = expandBraces(atoms, at.trace.budget);
  return all[0] !== atoms && readsAs(at, "dash") ? [atoms] : all;
}

/** One text with no splitting or globs, as on the right of an assignment. */
export async function expandText(word: Syntax.Word, at: WalkContext): Promise<string> {
  return (await piecesOf(atomsOf(word), at)).map(({ text }) => text).join("");
}

export async function expandPattern(word: Syntax.Word, at: WalkContext): Promise<string> {
  const pieces = await piecesOf(atomsOf(word), at);
  return pieces.map(({ text, is }) => (/quoted|split/.test(is) ? escapeGlob(text) : text)).join("");
}

/** Parts that stand as if in double quotes, as in a here-document. */
export async function expandParts(
  parts: readonly Syntax.WordPart[],
  at: WalkContext,
): Promise<string> {
  let all = hidesExpansion(parts, at) ? HOLE : "";
  for (const part of parts) all += (await partPieces(part, true, at)).map((it) => it.text).join("");
  return all;
}

async function piecesOf(atoms: Atom[], at: WalkContext): Promise<Piece[]> {
  const pieces: Piece[] = [];
  const slash = atoms.indexOf("/");
  const head = atoms[0] === "~" ? atoms.slice(0, slash === -1 ? undefined : slash) : [];
  const hasTilde = head.length > 0 && head.every((atom) => typeof atom === "string");
  if (hasTilde) {
    const name = { "~": "HOME", "~+": mayBe(at, "dash") ? undefined : "PWD" }[head.join("")];
    pieces.push({ text: (name && at.scope.get(name)?.[0]) || HOLE, is: "quoted" });
  }
  for (let index = hasTilde ? head.length : 0; index < atoms.length; index += 1) {
    const [before, atom = ""] = [atoms[index - 1], atoms[index]];
    if (typeof atom === "string") {
      // Braces can join a letter to a variable's name, and `a=~` expands in some places only.
      const joinsName = typeof before === "object" && before.type === "SimpleExpansion";
      const isOdd = joinsName
        ? /^\$[a-z_]\w*\w$/i.test(before.text + atom)
        : before === "=" && atom === "~";
      pieces.push({ text: isOdd ? HOLE : atom, is: "bare" });
    } else if (atom.type === "Escaped") {
      pieces.push({ text: atom.value, is: "quoted" });
    } else {
      for (const piece of await partPieces(atom, false, at)) pieces.push(piece);
    }
  }
  if (hidesExpansion(atoms, at)) return [{ text: HOLE, is: "expanded" }];
  const length = pieces.reduce((sum, { text }) => sum + text.length, 0);
  const fits = at.trace.budget.spend("expansion", length) || length <= LONGEST_PATH;
  return fits ? pieces : [{ text: HOLE, is: "expanded" }];
}

async function partPieces(
  part: Syntax.WordPart,
  quoted: boolean,
  at: WalkContext,
): Promise<Piece[]> {
  const is = quoted ? "quoted" : "expanded";
  switch (part.type) {
    case "DoubleQuoted":
    case "LocaleString": {
      const pieces: Piece[][] = part.parts.length === 0 ? [[{ text: "", is: "quoted" }]] : [];
      for (const child of part.parts) pieces.push(await partPieces(child, true, at));
      return hidesExpansion(part.parts, at) ? [{ text: HOLE, is: "quoted" }] : pieces.flat();
    }
    case "SimpleExpansion":
    case "ParameterExpansion": {
      const operands = { text: expandText, pattern: expandPattern };
      const { items, spread } = await expandParameter(part, at, operands, quoted);
      // zsh neither splits a variable's value nor expands globs in it.
      const piece = (text: string): Piece => {
        return { text, is: !quoted && wouldChange(text, at) && readsAs(at, "zsh") ? "quoted" : is };
      };
      if (!spread) return [piece(items[0] ?? "")];
      const words = items.flatMap((text) => (isKnown(text) ? [text] : [text, HOLE]));
      return words.flatMap((text): Piece[] => [BREAK, piece(text)]).slice(1);
    }
    case "CommandExpansion": {
      const stdout = new Output(doubtAt(at));
      await follow(part, { ...subshell(at), stdout });
      const text = (await stdout.text()).replaceAll("\0", "");
      const isLiteral = !quoted && hasGlob(text) && readsAs(at, "zsh");
      return [{ text: text.slice(0, text.search(/(?<!\n)\n*$/)), is: isLiteral ? "split" : is }];
    }
    case "ProcessSubstitution": {
      const streams = { stdin: new Input(fixed(HOLE)), stdout: new Output(doubtAt(at)) };
      await follow(part, { ...subshell(at), ...streams });
      return [{ text: part.operator === "<" ? "/dev/fd/63" : "/dev/null", is: "quoted" }];
    }
    case "ArithmeticExpansion":
      return [
        { text: numberText(await calculate(part.expression, at, expandParts)), is: "quoted" },
      ];
    case "ExtendedGlob":
    case "BraceExpansion":
    case "Glob":
      await expandParts(part.parts ?? [], inDoubt(at));
      return [{ text: HOLE, is }];
    default:
      return [{ text: part.value.replace(/\0.*/s, ""), is: "quoted" }];
  }
}

/** Follows the commands of a substitution. */
export async function follow(
  part: Syntax.CommandExpansionPart | Syntax.ProcessSubstitutionPart,
  at: WalkContext,
): Promise<void> {
  // `${ …; }` runs in the shell itself, so it can change the folder and the variables.
  if (!part.script || part.text.startsWith("${")) unknown(at, `Belay cannot follow ${part.text}.`);
  if (part.script) await at.engine.walk(part.script.commands, at);
}

/** Whether splitting or globbing could make something else of the text. */
function wouldChange(text: string, at: WalkContext): boolean {
  const separators = at.scope.get("IFS")?.[0] ?? " \t\n";
  return isKnown(text) && (/[*?[\\]/.test(text) || [...separators].some((it) => text.includes(it)));
}

function split(pieces: Piece[], at: WalkContext): Field[] {
  const separators = at.scope.get("IFS")?.[0] ?? " \t\n";
  const fields: Field[] = [];
  let open: Field | undefined;
  const add = (text: string, pattern: string): void => {
    if (!open) fields.push((open = { text: "", pattern: "" }));
    open.text += text;
    open.pattern += pattern;
  };

  let mayBeMore = false;
  for (const { text, is } of pieces) {
    if (is === "break") open = undefined;
    else if (is === "quoted" || is === "bare") add(text, is === "quoted" ? escapeGlob(text) : text);
    else {
      const isOddlySplit = [...separators].some(
        (it) => /\S/.test(it) && (it === HOLE || text.includes(it)),
      );
      const words = isOddlySplit
        ? [HOLE]
        : text.split(new RegExp(`[${separators.replace(/\S/g, "")}]`));
      for (const [index, word] of words.entries()) {
        if (index > 0) open = undefined;
        if (word !== "") add(word, is === "split" ? escapeGlob(word) : word);
      }
      mayBeMore ||= !words.every(isKnown);
    }
  }
  return mayBeMore ? [...fields, { text: HOLE, pattern: HOLE }] : fields;
}

async function glob({ text, pattern }: Field, at: WalkContext): Promise<string[]> {
  const { cwd, options } = at.scope;
  if (!hasGlob(pattern) || !isKnown(text)) return [text];
  if (options.has("unsure") || !(isKnown(cwd) || text.startsWith("/"))) return [text, HOLE];
  if (options.has("noglob")) return [text];

  const { paths, complete } = await matchInShell(pattern, at);
  at.trace.lastListed = [text];
  if (paths.length > LIMITS.files.most) at.trace.budget.pass("files");
  if (complete) return paths.length > 0 || options.has("nullglob") ? paths : [text];
  at.trace.blindSpots.add(`Belay cannot see everything that ${text} matches.`);
  return [...paths, text.replace(/[*?[].*/s, HOLE)];
}
