// `belay test` holds a team's own example commands against its rules. Nothing is run.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isMap, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { BelayError, LineError, plural } from "@/lib/base";
import { relativeTo, reveal, type Verdict } from "@/lib/engine/guard";
import { folderOf, type RuleSet } from "@/lib/engine/rules";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import { readSource } from "@/lib/platform/machines";
import { checkHere, findRules } from "./local-rules";
import { printOnce } from "./print-once";

interface Example {
  command: string;
  expected: Verdict;
  line: number;
}

const VERDICTS: Verdict[] = ["allow", "ask", "deny"];
const MAX_EXAMPLES = 5000;
const SHAPE =
  'List commands under "allow:", "ask:" or "deny:", each on a line that starts with "- ".';
const QUOTING =
  'Put a command in quotes if it holds ": " or " #", or starts with a quote or a bracket.';

/** Returns the exit code: 1 if any example gets another verdict. */
export async function testExamples(
  given: string | undefined,
  options: { rules?: string; cwd?: string },
): Promise<number> {
  const rules = await findRules(options.rules, process.cwd());
  if (!rules)
    throw new BelayError(
      "not_found",
      "There is no AGENTS.md here or above. Name one with --rules.",
    );
  const [skipped] = rules.skipped;
  if (skipped) throw new BelayError("invalid", skipped.why);
  const file = resolve(given ?? `${rules.root.replace(/\.md$/i, "")}.test.yaml`);
  const examples = await readExamples(file);

  const cwd = resolve(options.cwd ?? folderOf(rules));
  const misses: string[] = [];
  for (const example of examples) misses.push(...(await describeMiss(example, file, cwd, rules)));
  const total = `${examples.length - misses.length} of ${plural(examples.length, "example")} passed.`;
  printOnce([...misses, total].join("\n"));
  return misses.length > 0 ? 1 : 0;
}

async function describeMiss(
  { command, expected, line }: Example,
  file: string,
  cwd: string,
  rules: RuleSet,
): Promise<string[]> {
  const { verdict, summary, reasons } = await checkHere(command, cwd, rules);
  if (verdict === expected) return [];
  const show = relativeTo(process.cwd());
  const { masked, secrets } = maskCommand(command);
  const why = reasons.map((it) =>
    it.file ? `${it.message} (${show(it.file)}:${it.line})` : it.message,
  );
  const details = [summary, ...why].map((it) => `\n  ${maskText(it, secrets)}`).join("");
  return [
    `${show(file)}:${line}: expected ${expected}, got ${verdict}: ${reveal(masked)}${details}`,
  ];
}

async function readExamples(file: string): Promise<Example[]> {
  const text = existsSync(file) ? await readSource(file) : undefined;
  if (typeof text !== "string")
    throw new BelayError("not_found", `There is no file ${file}. ${SHAPE}`);
  const lineCounter = new LineCounter();
  const { contents, errors } = parseDocument(text, {
    lineCounter,
    schema: "failsafe",
    prettyErrors: false,
  });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const mistake = (offset: number | undefined, problem: string): LineError =>
    new LineError({ file, line: lineAt(offset), problem });
  if (errors[0])
    throw mistake(errors[0].pos[0], `not valid YAML (${errors[0].message}). ${QUOTING}`);
  if (!isMap(contents)) throw mistake(0, `no examples. ${SHAPE}`);

  const examples = contents.items.flatMap(({ key, value }) => {
    const expected = VERDICTS.find((it) => it === String(key).toLowerCase());
    if (!expected || !isSeq(value))
      throw mistake(key.range[0], `"${String(key)}" is not a verdict with a list. ${SHAPE}`);
    return value.items.map((item): Example => {
      const command = isScalar(item) ? String(item.value).trim() : "";
      const start = "range" in item ? item.range[0] : key.range[0];
      if (command === "") throw mistake(start, `not a command. ${QUOTING}`);
      return { command, expected, line: lineAt(start) };
    });
  });
  if (examples.length > 0 && examples.length <= MAX_EXAMPLES) return examples;
  throw mistake(0, `${plural(examples.length, "example")}. Give from 1 to ${MAX_EXAMPLES}.`);
}
