import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { atOnce, isBelayError, plural } from "@/lib/base";
import { relativeTo } from "@/lib/engine/guard";
import {
  draftStatements,
  openPassagesOf,
  type Passage,
  type RuleSet,
  toStatement,
  unstatedPermissions,
  withPermission,
  withStatements,
} from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import { loadRules, writeSources } from "@/lib/platform/machines";
import { passagesWith } from "./passages";
import { show } from "./terminal";

interface Offer {
  passage: Passage;
  why: string;
  statements: string;
  /** The file's text with the statements in it. */
  addTo(text: string): Promise<string>;
}

/** `belay lint --fix`. Offers statements one passage at a time, and writes those that get a yes. */
export async function fix(path: string, input: Readable = process.stdin): Promise<void> {
  const rules = await loadRules(path);
  const answers = createInterface({ input })[Symbol.asyncIterator]();
  const accepted: Offer[] = [];
  for (const offer of offersFor(rules, path)) {
    const { file, line, text } = offer.passage;
    show(`\n${relativeTo(process.cwd())(file)}:${line}: ${maskText(text)}\n${offer.why}`);
    show(maskText(offer.statements), "  ");
    process.stdout.write("Add this? [y/N] ");
    if (/^\s*y(es)?\s*$/i.test((await answers.next()).value ?? "")) accepted.push(offer);
  }
  input.destroy();

  const edited = [];
  for (const { file, text: before } of rules.documents) {
    let text = before;
    // From the last up, as an edit moves the lines below it.
    for (const offer of accepted.toReversed())
      if (offer.passage.file === file) text = await offer.addTo(text).catch(refuse(offer));
    if (text !== before) edited.push({ file, text });
  }
  await writeSources(edited);
  show(`\nAdded statements for ${plural(accepted.length, "passage")}.\n`);
}

export function offersFor(rules: RuleSet, root: string): Offer[] {
  const limits = openPassagesOf(rules).map((open): Offer => {
    const { file, passage } = open;
    const statements = draftStatements(open);
    return {
      ...{ passage, statements },
      why: "Belay does not fully understand this. Its guess, from the names and figures alone:",
      addTo: (text) =>
        withStatements({ file, text }, open, statements, (it) => passagesWith(root, file, it)),
    };
  });
  const permissions = atOnce(unstatedPermissions(rules)).map((unstated): Offer => {
    const { passage, constraints } = unstated;
    const statements = constraints.map(toStatement).join("\n");
    return {
      ...{ passage, statements },
      why: "Only a statement can allow this. With these, it runs unasked:",
      addTo: async (text) =>
        withPermission(text, unstated, await passagesWith(root, passage.file, text)),
    };
  });
  const permitting = new Set(permissions.map(({ passage }) => passage));
  return [
    ...permissions,
    ...limits.filter((it) => it.statements && !permitting.has(it.passage)),
  ].sort((a, b) => a.passage.file.localeCompare(b.passage.file) || a.passage.line - b.passage.line);
}

function refuse({ passage }: Offer): (error: unknown) => never {
  return (error) => {
    if (isBelayError(error, "invalid"))
      error.message = `Nothing was changed. For line ${passage.line}: ${error.message}`;
    throw error;
  };
}
