import { SHELL_LANGUAGES } from "../recipes";
import type { Constraint, Passage } from "../types";
import { toClauses } from "./clauses";
import { toConstraints } from "./constraints";
import { leadOf, readLead } from "./lead-ins";
import { mayHoldRule } from "./lexicon";
import { commandsOf, isLoose } from "./literals";
import { toPhrases } from "./phrases";
import { toSentences } from "./sentences";
import { has, is, toTokens } from "./tokens";

const MAX_LINE = 400;

/** The commands of a code block that its lead-in, or a comment in it, bans. */
export function compileCode(passage: Passage): Constraint[] {
  const { text, file, language = "" } = passage;
  const isShell = SHELL_LANGUAGES.has(language);
  if (!isShell && !/^(|text|txt|zsh)$/.test(language)) return [];
  const lines = text.split("\n");
  // An indented block has no fence above its first line.
  const first = passage.line + (passage.endLine - passage.line >= lines.length - 1 ? 1 : 0);

  const constraints: Constraint[] = [];
  const inherited = leadOf(passage);
  if (!inherited && !mayHoldRule(text)) return [];
  let [standing, lead] = [inherited, inherited];
  for (const [index, written] of lines.entries()) {
    if (written.length > MAX_LINE) continue;
    const line = first + index;
    const [code = "", comment] = written.trim().split(/(?:^|\s)#(.*)/);
    constraints.push(...bannedInComment(comment ?? "", line, file));
    const said = comment === undefined ? undefined : readLead(toTokens(comment, line));
    if (code === "") {
      // After "# Do this instead", nothing more is banned but by a comment of its own.
      if (said === null) standing = undefined;
      lead = said ?? standing;
      continue;
    }
    const ban = said ?? lead;
    // A line of a directory listing, unless it is indented below its folder.
    if (said && !/^\s/.test(written)) {
      const targets = [{ role: "literal", text: code.trim(), line, start: 0, end: 0 } as const];
      const phrase = {
        ...said,
        targets,
        isVague: false,
        isByHand: /generated|生成/i.test(written),
      };
      if (has(said.verbs, "change", "write", "delete"))
        constraints.push(...toConstraints(phrase, file));
    }
    const isContinued = lines[index - 1]?.endsWith("\\") ?? false;
    if (!ban || isContinued || !ban.verbs.every((it) => is(it, "run"))) continue;
    for (const command of commandsOf(code.trim().replace(/ ?\\$/, ""), isShell)) {
      const isWider =
        isLoose(code.trim()) ||
        /\b(without|unless|if|when)\b|除非/i.test(comment ?? "") ||
        code.endsWith("\\");
      constraints.push({ kind: isWider ? "confirm" : ban.force, command, file, line });
    }
  }
  return constraints;
}

/** A comment may ban a command of its own, as in "# preview only (never helm install)". */
function bannedInComment(comment: string, line: number, file: string): Constraint[] {
  return toSentences(toTokens(comment, line))
    .flatMap((sentence) => toClauses(sentence, []))
    .flatMap((clause) => toPhrases(clause))
    .flatMap((phrase) => toConstraints(phrase, file))
    .filter((it) => it.kind === "forbid" && it.command.includes(" "));
}
