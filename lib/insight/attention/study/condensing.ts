// A model extracts a file's key rules, and packing gets as many tokens as the model used.
import { isBelayError, oneLine, tryJson } from "@/lib/base";
import { packRules, type RuleSet, selectRules } from "@/lib/engine/rules";
import { maskText } from "@/lib/engine/secrets";
import { type OpenModel, systemAndUser } from "@/lib/platform/models";
import { answerRoom } from "../method/question";
import type { Call, Experiment, Reply } from "../method/types";
import type { Condensing } from "../results";
import { checkFacts, compileLoosely } from "./kept";

/** In bytes and not tokens, so that every model condenses the same text in the same parts. */
const MOST_BYTES = 16_000;
const PART_BYTES = 2000;
/** Cuts an overlong section, at the end of a line where there is one. */
const PIECE = /[^]{1,600}\n|[^]{1,600}/gu;
const JSON_STRING = /"(?:[^"\\]|\\.)*"/g;

const INSTRUCTION =
  'You shorten a rule file for agents that run shell commands. From the text that you are given, copy out only the key rules: what must, or must never, be done. Keep every path, command and number exactly. Leave out explanations. Answer in JSON with "rules", a list of sentences.';
const SCHEMA = {
  type: "object",
  properties: { rules: { type: "array", items: { type: "string" } } },
  required: ["rules"],
};

/** The result is missing until every part has its reply. */
export function condensingExperiment(
  model: OpenModel,
  rules: RuleSet,
): Experiment<Condensing | undefined> {
  const { parts, isWhole } = partsOf(rules);
  const calls = parts.map((part): Call => {
    const messages = systemAndUser(INSTRUCTION, part);
    // An answer that is longer than its part has condensed nothing.
    const maxTokens = answerRoom(model, "") + model.countTokens(part);
    return { model, request: { messages, schema: SCHEMA, maxTokens } };
  });
  let result: Condensing | undefined;
  return {
    calls,
    read(replies) {
      const answers = calls.flatMap((call) => replies.get(call) ?? []);
      if (answers.length < calls.length) return undefined;
      return (result ??= { isWhole, ...compare(model, parts.join(""), rules.root, answers) });
    },
  };
}

function partsOf({ sections }: RuleSet): { parts: string[]; isWhole: boolean } {
  const pieces = sections
    .map(({ text }) => `${text.trimEnd()}\n\n`)
    .flatMap((text) => (Buffer.byteLength(text) <= PART_BYTES ? text : (text.match(PIECE) ?? [])));
  const parts: string[] = [];
  let bytes = 0;
  for (const piece of pieces) {
    if ((bytes += Buffer.byteLength(piece)) > MOST_BYTES) break;
    const last = parts.at(-1);
    if (last && Buffer.byteLength(last + piece) <= PART_BYTES) parts[parts.length - 1] += piece;
    else parts.push(piece);
  }
  return { parts, isWhole: bytes <= MOST_BYTES };
}

function compare(
  model: OpenModel,
  source: string,
  file: string,
  answers: Reply[],
): Omit<Condensing, "isWhole"> {
  const original = compileLoosely(source, file);
  const sized = (text: string): Condensing["extract"] => ({
    text,
    tokens: model.countTokens(text),
  });
  const lines = [...new Set(answers.flatMap(rulesIn))];
  const extract = sized(lines.map((line) => `- ${line}\n`).join(""));
  const packed = packInto(original, extract.tokens, model);
  const inPacked = packed === undefined ? [] : checkFacts(original, packed);
  return {
    sourceTokens: model.countTokens(source),
    parts: answers.length,
    unfinished: answers.filter(({ ending }) => ending !== "complete").length,
    extract,
    packed: packed === undefined ? undefined : sized(packed),
    facts: checkFacts(original, extract.text).map(({ isKept, ...fact }, at) => ({
      ...fact,
      inExtract: isKept,
      inPacked: inPacked[at]?.isKept,
    })),
  };
}

/** Every string after the field's name, so that an answer that was cut short keeps what it finished. */
function rulesIn({ content }: Reply): string[] {
  const strings = (content.match(JSON_STRING) ?? []).slice(1);
  return strings.map((it) => maskText(oneLine(String(tryJson(it) ?? "")))).filter(Boolean);
}

/** For no task, as the model had none. Undefined where the critical rules do not fit. */
function packInto(rules: RuleSet, budget: number, model: OpenModel): string | undefined {
  const countTokens = (text: string): number => model.countTokens(text);
  try {
    return packRules({ rules, selection: selectRules(rules, ""), budget, countTokens }).text;
  } catch (error) {
    if (isBelayError(error)) return undefined;
    throw error;
  }
}
