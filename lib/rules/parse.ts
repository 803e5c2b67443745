import { accountFor } from "./account/account";
import { type OnMistake, parseBlock } from "./block";
import { isAllowance, unsettledIn } from "./kinds";
import { blocksOf } from "./markdown";
import { toPassages } from "./passages";
import { type Compiled, compileSentences, constraintsOf } from "./prose/compile";
import { findRepeats } from "./prose/repeats";
import { toSections } from "./sections";
import type { Passage, RuleSet, RuleSources, Section } from "./types";

/** Throws an error that names the file and line of a mistake, unless `onMistake` takes it. */
export function compileRules(sources: RuleSources, onMistake?: OnMistake): RuleSet {
  const byDocument = sources.documents.map((document) => toPassages(blocksOf(document)));
  const passages = byDocument.flat();
  const stated = passages.filter(({ language }) => language === "belay");
  const worded = passages.filter(({ language }) => language !== "belay");
  for (const passage of stated) passage.constraints = parseBlock(passage.text, passage, onMistake);
  const statements = stated.flatMap((passage) => passage.constraints);
  const permitted = statements.flatMap((it) => (it.kind === "allow_delete" ? it.path : []));
  const compiled = new Map<Passage, Compiled[]>();
  for (const [index, passage] of worded.entries()) {
    const sentences = compileSentences(passage, { previous: worded[index - 1], permitted });
    compiled.set(passage, sentences);
    passage.constraints = constraintsOf(sentences);
    if (passage.constraints.length > 0) passage.kind = "constraint";
  }
  const repeats = findRepeats(passages);
  for (const passage of worded)
    passage.constraints = [...new Set(passage.constraints.map((it) => repeats.get(it) ?? it))];
  const enforced = [...new Set([...statements, ...worded.flatMap((it) => it.constraints)])];
  accountFor(passages, { compiled, repeats, enforced });
  const constraints = [...enforced, ...unsettledIn(passages)];

  // The guard needs no sections, and counting their tokens is much of the work.
  let sections: Section[] | undefined;
  const rules = {
    ...sources,
    passages,
    constraints,
    get sections() {
      return (sections ??= toSections(sources.documents, byDocument));
    },
  };
  // What was not read may have held the exception to any permission.
  return sources.skipped.length > 0 ? withoutPermissions(rules) : rules;
}

/** The rules of one text. `file` is its absolute path, which relative paths start from. */
export function parseRules(source: string, file: string): RuleSet {
  const documents = [{ file, text: tidyText(source) }];
  return compileRules({ root: file, documents, settings: [], skipped: [] });
}

export function tidyText(source: string): string {
  return source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/** With these rules, every change waits for a person. */
function withoutPermissions<Rules extends RuleSet>(rules: Rules): Rules {
  const constraints = rules.constraints.filter((it) => !isAllowance(it));
  return { ...rules, constraints };
}
