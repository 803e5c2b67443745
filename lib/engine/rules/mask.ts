import { atOnce, each, type Steps } from "@/lib/base";
import { maskCommand, maskText, maskTextSteps } from "@/lib/engine/secrets";
import type { Passage, RuleSet } from "./types";

const FENCES = /^\s*(```|~~~).*\n?/gm;

/**
 * The rules as a prompt or a page may hold them. Constraints and settings are for matching and stay
 * as they are, so whatever puts one into words must mask those.
 */
export function maskRules<Rules extends RuleSet>(rules: Rules): Rules {
  return atOnce(maskSteps(rules));
}

export function* maskSteps<Rules extends RuleSet>(rules: Rules): Steps<Rules> {
  // Masked as a whole, since a private key spans lines. Masking keeps the line numbers.
  const documents: RuleSet["documents"] = [];
  for (const it of rules.documents) documents.push({ ...it, text: yield* maskTextSteps(it.text) });
  const linesOf = (sources: RuleSet["documents"]): Map<string, string[]> =>
    new Map(sources.map(({ file, text }) => [file, text.split("\n")]));
  const [before, after] = [linesOf(rules.documents), linesOf(documents)];
  const masked = (file: string, start: number, end: number, text: string): string => {
    const [was, is] = [before, after].map((it) =>
      it
        .get(file)
        ?.slice(start - 1, end)
        .join("\n"),
    );
    return was === is ? text : (is ?? "");
  };

  const passages = new Map<Passage, Passage>();
  for (const passage of rules.passages) {
    const { file, line, endLine, parent, form } = passage;
    const text = masked(file, line, endLine, passage.text);
    // The lines of a code block include its fences, which its text does not.
    const bare = form === "code" && text !== passage.text ? text.replace(FENCES, "") : text;
    passages.set(passage, { ...passage, text: bare, parent: parent && passages.get(parent) });
    yield;
  }
  const sections = yield* each(rules.sections, (section) => ({
    ...section,
    // An id spells out its heading.
    id: maskText(section.title) === section.title ? section.id : section.tag.toLowerCase(),
    title: maskText(section.title),
    text: masked(section.file, section.startLine, section.endLine, section.text),
    passages: section.passages.flatMap((it) => passages.get(it) ?? []),
    recipes: section.recipes.map((recipe) => ({
      ...recipe,
      title: maskText(recipe.title),
      command: maskCommand(recipe.command).masked,
    })),
  }));
  return { ...rules, documents, passages: [...passages.values()], sections };
}
