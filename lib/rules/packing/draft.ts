// One section in the forms that a prompt can hold it in.
import { isLeadIn } from "../passages";
import type { Passage, RuleSet, Section } from "../types";
import { condense, type Fidelity } from "./condense";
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
  // A procedure with a step missing would mislead.
  const fresh = passages.filter((it) => !sent.has(it) || it.form === "step");
  const all = fresh.filter(isExample);
  const examples = muted?.size ? all.filter((it) => !muted.has(exampleKey(it))) : all;
  const introductions = new Set(all.flatMap(({ parent }) => ancestry(parent)));
  const introducesExample = (it: Passage): boolean =>
    introductions.has(it) && isLeadIn(it) && it.kind === "example";
  const ruleText = fresh.filter((it) => !isExample(it) && !introducesExample(it));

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
    return lines.length > 0 ? [labelOf(section), ...lines].join("\n") + GAP : "";
  }
  return { section, examples, hasMuted: examples.length < all.length, write };
}

/** The section's share of each passage, as written: a long one can start in the section before. */
function textsOf({ passages }: RuleSet, section: Section): Map<Passage, string> {
  const { file, startLine, endLine, text } = section;
  const lines = text.split("\n");
  const own = passages.filter(
    (it) => it.file === file && it.line <= endLine && it.endLine >= startLine,
  );
  const [first] = own;
  const body = first?.form === "heading" && first.text === section.title ? own.slice(1) : own;
  return new Map(
    body.map((it) => {
      const written = lines.slice(Math.max(0, it.line - startLine), it.endLine - startLine + 1);
      return [it, it.form === "code" ? written.join("\n") : unwrap(written.join("\n"))];
    }),
  );
}
