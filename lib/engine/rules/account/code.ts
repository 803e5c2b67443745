// What a code block names, where the words in or around it may be a ban that was not understood.
import { SHELL_LANGUAGES } from "../recipes";
import { isCalmAbove, type PartsOf } from "./doubts";
import { gistOf, type Mention } from "./names";
import type { Part } from "./parts";
import { asks, bans, hasLetters, isForeign, keeps, type Gist } from "./signs";

const MAX_LINE = 400;
const OFFERS = /\binstead\b|^(?:good|correct|right|ok|do this)\b|✅|正确|改用/;

/** Its commands and paths, or nothing if it is only an example or a recipe. */
export function doubtedInCode(part: Part, partsOf: PartsOf): string[] {
  const { passage, text, mentions, constraints } = part;
  const { language = "" } = passage;
  let isIntroduced = !isCalmAbove(part, partsOf);
  const isShell = SHELL_LANGUAGES.has(language) || language === "zsh";
  if (!isShell && !/^(|text|txt)$/.test(language)) {
    // As in a settings file with a list under "protected:".
    const isRule = mentions.length > 0 && (isIntroduced || restricts(part.gist));
    return isRule ? mentions.map(({ name }) => name) : [];
  }

  const compiled = new Set(constraints.map(({ line }) => line));
  const firstLine =
    passage.endLine - passage.line >= text.split("\n").length - 1 ? passage.line + 1 : passage.line;
  const names: string[] = [];
  let [start, next, isUnderComment] = [0, 0, false];
  for (const [index, line] of text.split("\n").entries()) {
    const end = start + line.length;
    const named: Mention[] = [];
    for (let it = mentions[next]; it && it.start <= end; it = mentions[++next]) named.push(it);
    const [code = "", comment] = line.split(/(?:^|\s)#(?!!)(.*)/);
    const command = code.trim().replace(/^\$ | ?\\$/g, "");
    const said = comment === undefined ? undefined : gistOf(comment, []);
    const objects = said !== undefined && (bans(said) || asks(said) || isForeign(said));
    if (command === "") {
      isUnderComment = objects || (isUnderComment && said !== undefined);
      isIntroduced &&= objects || !OFFERS.test(said ?? "");
    }
    const isBanned = isIntroduced || isUnderComment || objects;
    // A line of a listing of folders has its rule beside it, with or without a "#".
    const isListed = named.length > 0 && (!isShell || named[0]?.name === command);
    if (!compiled.has(firstLine + index)) {
      if (isBanned && hasLetters(command) && command.length <= MAX_LINE) names.push(command);
      if (isBanned || (isListed && restricts(gistOf(text, named, start, end))))
        names.push(...named.map(({ name }) => name));
    }
    start = end + 1;
  }
  return names;
}

function restricts(gist: Gist): boolean {
  return bans(gist) || asks(gist) || keeps(gist);
}
