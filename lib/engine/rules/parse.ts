import { atOnce, each, flatEach, type Steps } from "@/lib/base";
import { accountFor } from "./account/account";
import { type OnMistake, parseBlock } from "./block";
import { withoutKeyboard } from "./deciders";
import { findStrayScopes } from "./environments";
import { isAllowance, unsettledIn } from "./kinds";
import { blockSteps } from "./markdown";
import { toPassages } from "./passages";
import {
  type Compiled,
  compileSentences,
  constraintsOf,
  spareHarmlessForms,
} from "./prose/compile";
import { forgetTokens } from "./prose/lead-ins";
import { findRepeats } from "./prose/repeats";
import { toSections } from "./sections";
import type { RuleSources } from "./sources-schema";
import type { Passage, RuleSet, Section } from "./types";

/** Throws an error that names the file and line of a mistake, unless `onMistake` takes it. */
export function compileRules(sources: RuleSources, onMistake?: OnMistake): RuleSet {
  return atOnce(compileSteps(sources, onMistake));
}

/** The guard needs no sections, so they are cut on first use, unless `needsSections`. */
export function* compileSteps(
  sources: RuleSources,
  onMistake?: OnMistake,
  needsSections: boolean = false,
): Steps<RuleSet> {
  const byDocument: Passage[][] = [];
  for (const document of sources.documents)
    byDocument.push(yield* toPassages(yield* blockSteps(document)));
  const passages = byDocument.flat();
  const stated = passages.filter(({ language }) => language === "belay");
  const worded = passages.filter(({ language }) => language !== "belay");
  yield* each(stated, (it) => (it.constraints = parseBlock(it.text, it, onMistake)));
  const statements = yield* flatEach(stated, (passage) => passage.constraints);
  // A file that was skipped may be the one that defines it.
  for (const error of sources.skipped.length > 0 ? [] : findStrayScopes(statements)) {
    if (!onMistake) throw error;
    onMistake(error);
  }
  const permitted = yield* flatEach(statements, (it) =>
    it.kind === "allow_delete" ? it.path : [],
  );
  const environments = yield* flatEach(statements, (it) =>
    it.kind === "environment" ? it.name : [],
  );
  const namesLease = sources.documents.some(({ text }) => text.includes("force-with-lease"));
  const compiled = new Map<Passage, Compiled[]>();
  for (const [index, passage] of worded.entries()) {
    const sentences = compileSentences(passage, {
      previous: worded[index - 1],
      permitted,
      environments,
      namesLease,
    });
    compiled.set(passage, sentences);
    passage.constraints = constraintsOf(sentences);
    if (passage.constraints.length > 0) passage.kind = "constraint";
    yield;
  }
  const repeats = yield* findRepeats(passages);
  for (const passage of worded) {
    passage.constraints.forEach(spareHarmlessForms);
    passage.constraints = [...new Set(passage.constraints.map((it) => repeats.get(it) ?? it))];
    yield;
  }
  const inWords = yield* flatEach(worded, (it) => it.constraints);
  const enforced = [...new Set([...statements, ...inWords])];
  yield;
  yield* accountFor(passages, { compiled, repeats, enforced });
  yield* each(worded, forgetTokens);
  const constraints = [...enforced, ...(yield* flatEach(passages, (it) => unsettledIn([it])))];

  const cutting = toSections(sources.documents, byDocument);
  let sections: Section[] | undefined = needsSections ? yield* cutting : undefined;
  const rules = {
    ...sources,
    passages,
    constraints,
    get sections() {
      return (sections ??= atOnce(cutting));
    },
  };
  // What was not read may have held the exception to any permission.
  return sources.skipped.length > 0 ? withoutPermissions(rules) : rules;
}

/** The rules of one text. `file` is its absolute path, which relative paths start from. */
export function parseRules(source: string, file: string): RuleSet {
  return atOnce(parseSteps(source, file));
}

export function parseSteps(source: string, file: string): Steps<RuleSet> {
  const documents = [{ file, text: tidyText(source) }];
  return compileSteps({ root: file, documents, settings: [], skipped: [] });
}

export function tidyText(source: string): string {
  return source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/** With these rules, every change waits for a person. */
export function withoutPermissions<Rules extends RuleSet>(rules: Rules): Rules {
  const constraints = rules.constraints.filter((it) => !isAllowance(it)).map(withoutKeyboard);
  return { ...rules, constraints };
}
