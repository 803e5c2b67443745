// One section in the forms that a prompt can hold it in.
import { isRestriction } from "../kinds";
import { isLeadIn } from "../passages";
import type { Passage, RuleSet, Section } from "../types";
import { condense, type Fidelity } from "./condense";
import { statementsOf } from "./critical";
import { exampleKey, isExample } from "./examples";
import { ancestry, GAP, labelOf, unwrap } from "./wording";

export interface Draft {
  section: Section;
  /** Those that may be sent, in file order. */
  examples: Passage[];
  hasMuted: boolean;
  /** Empty when there is nothing to add to the core. With no fidelity, only the examples. */
  write(fidelity: Fidelity | undefined, examples?: Passage[]): string;
}

/** `sent` holds the passages of the core, which are not said again. */
export function draftOf(
  rules: RuleSet,
  section: Section,
  sent: Set<Passage>,
  muted?: Set<string>,
): Draft {
  const texts = textsOf(rules, section);
  const passages = [...texts.keys()];
  for (const block of passages.filter((it) => it.language === "belay" && sent.has(it))) {
    texts.set(
      block,
      statementsOf(block, (it) => !isRestriction(it)),
    );
  }
  // A procedure with a step missing would mislead, and the core has only a block's restrictions.
  const fresh = passages.filter(
    (it) => !sent.has(it) || it.form === "step" || it.language === "belay",
  );
  const all = fresh.filter(isExample);
  const examples = muted?.size ? all.filter((it) => !muted.has(exampleKey(it))) : all;
  const introductions = new Set(all.flatMap(({ parent }) => ancestry(parent)));
  const introducesExample = (it: Passage): boolean =>
    introductions.has(it) && isLeadIn(it) && it.kind === "example";
  const ruleText = fresh.filter((it) => !isExample(it) && !introducesExample(it));
  // "## No deploys on Fridays" may be all that there is to a rule.
  const [heading] = section.passages;
  const isLoneHeading =
    heading !== undefined &&
    passages.length === 0 &&
    !sent.has(heading) &&
    !rules.passages.some(({ parent }) => parent === heading);

  function write(fidelity: Fidelity | undefined, shown: Passage[] = []): string {
    const picked = new Map(shown.map((it) => [it, texts.get(it) ?? ""]));
    for (const it of fidelity ? ruleText : []) {
      const text = fidelity && condense(it, texts.get(it) ?? "", fidelity);
      if (text) picked.set(it, text);
    }
    for (const above of [...picked.keys()].flatMap(({ parent }) => ancestry(parent))) {
      const isNeeded = !picked.has(above) && (!sent.has(above) || isLeadIn(above));
      if (isNeeded) picked.set(above, texts.get(above) ?? "");
    }
    const lines = passages.flatMap((it) => picked.get(it) || []);
    return lines.length > 0 || (isLoneHeading && fidelity)
      ? [labelOf(section), ...lines].join("\n") + GAP
      : "";
  }
  return { section, examples, hasMuted: examples.length < all.length, write };
}

/** The section's share of each passage but its heading, as written. */
function textsOf(rules: RuleSet, section: Section): Map<Passage, string> {
  const { file, startLine, endLine, passages } = section;
  const lines = section.text.split("\n");
  // A long passage can start in an earlier section.
  const isHere = (it: Passage): boolean =>
    it.line <= endLine && it.endLine >= startLine && it.file === file;
  const own = passages[0]?.line === startLine ? passages : rules.passages.filter(isHere);
  return new Map(
    own.slice(own[0]?.form === "heading" ? 1 : 0).map((it) => {
      const written = lines.slice(Math.max(0, it.line - startLine), it.endLine - startLine + 1);
      return [it, it.form === "code" ? written.join("\n") : unwrap(written.join("\n"))];
    }),
  );
}
