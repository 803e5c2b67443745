// The parser reads bash. Where another shell splits the same text differently, the text is
// respelled until bash's reading of it is that shell's.
import { forEachChild, type SyntaxNode } from "unbash";
import { unknown, type WalkContext } from "../context";
import { parseAnySize, type Parsed } from "../parse";
import { mayBe, readsAs, type OtherShell } from "./shell";

interface Difference {
  /** Where the node starts, and its text there. */
  pos: number;
  text: string;
  /** The same, as bash would have to be given it. Missing if there is no such spelling. */
  spelling?: string;
  /** The spelling only comes close. */
  isRough?: boolean;
  /** It changes what is quoted after it, so the rest has to be parsed again. */
  shiftsQuotes?: boolean;
}

type Finder = (node: SyntaxNode, text: string) => Omit<Difference, "pos" | "text"> | undefined;

const MAX_ROUNDS = 50;
/** Text with none of these needs no search. */
const SIGNS: Record<OtherShell, RegExp> = { zsh: /!|<\d*-|\$"|\(/, dash: /./ };
/** Glob qualifiers that only select and sort. Others, such as `e` and `+`, run code. */
const PLAIN_QUALIFIERS = /^[-./@*^,NDFoOnLlamcwhdsMkK\d[\]]*$|^[./]?[amcL][Mwhmskg]?\+\d+$/;

const FINDERS: Record<OtherShell, Finder> = { zsh: inZsh, dash: inDash };

/** Parses text as the shell at this point would read it. */
export function parseAs(written: string, at: WalkContext): { parsed: Parsed; text: string } {
  const shell = mayBe(at, "zsh") ? "zsh" : mayBe(at, "dash") ? "dash" : undefined;
  let text = written;
  for (let round = 0; ; round += 1) {
    const parsed = parseAnySize(text);
    const found = shell && SIGNS[shell].test(text) ? differences(parsed, text, shell) : [];
    if (!shell || found.length === 0 || !readsAs(at, shell)) return { parsed, text };

    const before = text;
    text = round < MAX_ROUNDS ? respelled(text, found) : text;
    for (const it of found.filter(({ isRough }) => isRough || text === before)) {
      const shown = it.text.slice(0, 40);
      unknown(at, `Belay cannot follow ${shown} in ${shell}, which does not read it as bash does.`);
    }
    if (text === before) return { parsed, text };
  }
}

function differences({ statements }: Parsed, source: string, shell: OtherShell): Difference[] {
  const found: Difference[] = [];
  // Within backticks that hold escapes, positions count in a text of their own.
  const pending = statements.map((node): [SyntaxNode, string] => [node, source]);
  for (const [node, outer] of pending) {
    const own = (node.type === "Script" && node.source) || outer;
    const text = own.slice(node.pos, node.end);
    const difference = FINDERS[shell](node, text);
    if (difference) found.push({ pos: node.pos, text, ...(own === source && difference) });
    forEachChild(node, (child) => void pending.push([child, own]));
  }
  return found.sort((a, b) => a.pos - b.pos);
}

function respelled(source: string, found: Difference[]): string {
  let [result, done] = ["", 0];
  for (const { pos, text, spelling, shiftsQuotes } of found) {
    if (spelling === undefined || pos < done) continue;
    result += source.slice(done, pos) + spelling;
    done = pos + text.length;
    if (shiftsQuotes) break;
  }
  return result + source.slice(done);
}

function inZsh(node: SyntaxNode, text: string): ReturnType<Finder> {
  if (node.type === "LocaleString") return { spelling: `\\${text}` };
  if (node.type === "ExtendedGlob") return PLAIN_QUALIFIERS.test(node.pattern) ? undefined : {};
  // `>! file` writes to the file, where bash writes to a file named `!`.
  if (node.type === "Redirect" && /^[\d&]*>[>&]?!/.test(text))
    return { spelling: text.replace("!", " ") };
  // `<1-9>` is a glob for those numbers, where bash sees two redirects.
  const range =
    node.type === "Command" &&
    node.redirects.find(({ pos }) => {
      return /^\d*<\d*-\d*>/.test(text.slice(pos - node.pos));
    });
  if (!range) return undefined;
  const start = range.pos - node.pos;
  const spelling = text.slice(0, start) + text.slice(start).replace(/<\d*-\d*>/, "[0-9]*");
  return { spelling, isRough: true };
}

function inDash(node: SyntaxNode, text: string): ReturnType<Finder> {
  // A backslash makes a keyword an ordinary word.
  const plain = { spelling: `\\${text}` };
  switch (node.type) {
    case "Redirect":
      // The command goes to the background, and an empty one takes the redirect.
      if (node.operator.startsWith("&")) return { spelling: `& ${text.slice(1)}` };
      if (/^(\d\d+|\{\w+\})[<>]/.test(text)) return { spelling: text.replace(/[<>]/, " $&") };
      return node.operator === ">&" && !/^(\d|-|\$.*)$/.test(node.target?.value ?? "")
        ? {}
        : undefined;
    case "AnsiCQuoted":
      return { ...plain, shiftsQuotes: true };
    case "LocaleString":
    case "TestCommand":
    case "Select":
    case "Coproc":
    case "Time":
      return plain;
    case "Function":
      return /^function\s/.test(text) ? plain : undefined;
    case "ArithmeticExpansion":
      return text.startsWith("$[") ? plain : undefined;
    case "ArithmeticCommand":
      return { spelling: `( ${text.slice(1, -1)} )` };
    case "Assignment":
      if (node.value.type === "ArrayValue") return {};
      return node.append || node.index ? plain : undefined;
    // The rest are errors, which end the shell or just the subshell that they are in.
    case "HereString":
    case "ProcessSubstitution":
    case "ExtendedGlob":
    case "ArithmeticFor":
      return {};
    case "Pipeline":
      return node.operators.includes("|&") ? {} : undefined;
    case "ParameterExpansion": {
      const isPosix = /^(Default|Remove)$/.test(node.operation?.type ?? "Default");
      return isPosix && !node.index && node.prefix !== "!" ? undefined : {};
    }
    default:
      return undefined;
  }
}
