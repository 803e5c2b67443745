// What a code block names, where the words around it may be a ban that was not understood.
import { SHELL_LANGUAGES } from "../recipes";
import { isCalmAbove, type PartsOf } from "./doubts";
import { gistOf } from "./names";
import type { Part } from "./parts";
import { asks, bans, hasLetters, isForeign } from "./signs";

const MAX_LINE = 400;

/** Its commands and paths, or nothing if it is only an example or a recipe. */
export function doubtedInCode(part: Part, partsOf: PartsOf): string[] {
  const { passage, text, mentions, constraints } = part;
  const { language = "" } = passage;
  const isShell = SHELL_LANGUAGES.has(language) || /^(|text|txt|zsh)$/.test(language);
  const isIntroduced = constraints.length === 0 && !isCalmAbove(part, partsOf);
  if (!isShell) return isIntroduced ? mentions.map(({ name }) => name) : [];

  const names: string[] = [];
  let [end, next, isUnderComment] = [0, 0, false];
  for (const line of text.split("\n")) {
    const [code = "", comment] = line.split(/(?:^|\s)#(?!!)(.*)/);
    const gist = comment === undefined ? undefined : gistOf(comment, []);
    const objects = gist !== undefined && (bans(gist) || asks(gist) || isForeign(gist));
    const command = code.trim().replace(/^\$ | ?\\$/g, "");
    if (command === "") isUnderComment = objects || (isUnderComment && gist !== undefined);
    const isDoubted = isIntroduced || isUnderComment || objects;
    if (isDoubted && hasLetters(command) && command.length <= MAX_LINE) names.push(command);
    end += line.length + 1;
    for (let it = mentions[next]; it && it.start < end; it = mentions[++next])
      if (isDoubted) names.push(it.name);
  }
  const compiled = new Set(constraints.flatMap((it) => ("command" in it ? it.command : [])));
  return names.filter((name) => !compiled.has(name));
}
