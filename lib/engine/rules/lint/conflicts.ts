// Checks on rules that disagree with each other, or with the file's own examples.
import { posix } from "node:path";
import { flatEach, groupBy, inSlices, type Steps } from "@/lib/base";
import { maskCommand } from "@/lib/engine/secrets";
import { describeConstraint } from "../describe";
import { claimSteps, keyOf, placeOf } from "../graph/claims";
import { findClashes } from "../graph/infer";
import type { Claim, Judge } from "../graph/types";
import type { Constraint, Passage, RuleSet, Source } from "../types";
import { commandsIn } from "./commands";
import { quote } from "./subject";
import type { Problem, Subject } from "./types";
import {
  BAN,
  codeIn,
  DUTY,
  isRule,
  leadInsOf,
  linesOf,
  type Sentence,
  sentencesOf,
} from "./wording";

const MAX_DEED_WORDS = 30;

export async function checkContradictions(rules: RuleSet, judge?: Judge): Promise<Problem[]> {
  const claims = await inSlices(claimSteps(rules));
  const overridden = await inSlices(
    flatEach(await findClashes(claims, judge), (clash): Problem | [] => {
      const { outcome, permission, restriction } = clash;
      const { file, line, constraint, text } = permission;
      // "You may" and "ask first" go together well enough.
      const isAtOdds = constraint !== undefined || !restriction.predicate.startsWith("confirms");
      if (outcome !== "overridden" || !isAtOdds) return [];
      return {
        check: "contradiction",
        file,
        line,
        severity: constraint ? "error" : "warning",
        message:
          placeOf(restriction) === placeOf(permission)
            ? `${quote(text)} both forbids and calls for ${quote(permission.target.name)}.`
            : `${quote(text)} is overridden by ${cite(restriction, permission)}: ${quote(restriction.text)}`,
        fix: "The strictest rule wins. Remove this one, or narrow the other so that it leaves this out.",
      };
    }),
  );
  const reported = new Set(overridden.map(placeOf));
  const worded = (await inSlices(opposites(rules.passages))).filter(
    (it) => !reported.has(placeOf(it)),
  );
  return [...overridden, ...(await inSlices(differentAmounts(claims))), ...worded];
}

export async function checkExamples({ file, passages }: Subject, judge: Judge): Promise<Problem[]> {
  const problems: Problem[] = [];
  const shown = flatEach(passages, (it, index) =>
    it.kind === "example" || it.kind === "procedure" ? commandsIn(it, passages[index + 1]) : [],
  );
  for (const { command, line, isBad } of await inSlices(shown)) {
    const denial = isBad ? undefined : (await judge(command)).find((it) => it.verdict === "deny");
    if (!denial) continue;
    problems.push({
      check: "example-breaks-rule",
      file,
      line,
      message: `${quote(maskCommand(command).masked)} breaks the rule on ${cite(denial, { file, line })}.`,
      fix: 'Show a command that the rules allow, or introduce this one with "Never run:".',
    });
  }
  return problems;
}

/** Two ages, counts or sizes for one path. */
function* differentAmounts(claims: Claim[]): Steps<Problem[]> {
  const amounts = yield* flatEach(claims, ({ constraint, target }) =>
    constraint && amountOf(constraint) !== undefined
      ? { constraint, key: `${constraint.kind} ${keyOf(target)}` }
      : [],
  );
  return yield* flatEach([...groupBy(amounts, ({ key }) => key).values()], (group) => {
    const [strictest, ...others] = [...new Set(group.map(({ constraint }) => constraint))].sort(
      (a, b) => Number(amountOf(b)) - Number(amountOf(a)),
    );
    if (!strictest) return [];
    return others
      .filter((it) => amountOf(it) !== amountOf(strictest))
      .map((it): Problem => ({
        check: "contradiction",
        severity: "warning",
        file: it.file,
        line: it.line,
        message: `${quote(describeConstraint(it))} is overridden by ${cite(strictest, it)}: ${quote(describeConstraint(strictest))}`,
        fix: "The strictest rule wins. Give both the same amount, or remove one.",
      }));
  });
}

/** Larger is stricter. */
function amountOf(constraint: Constraint): number | undefined {
  if (constraint.kind === "keep_newer") return constraint.ageMs;
  if (constraint.kind === "keep_count") return constraint.atLeast;
  return constraint.kind === "limit" ? -constraint.maxBytes : undefined;
}

/** "Never X", and "always X" with or without more words, where no lead-in sets them apart. */
function* opposites(passages: Passage[]): Steps<Problem[]> {
  const orders = yield* flatEach(passages, (passage) => {
    if (leadInsOf(passage).some(({ form }) => form !== "heading")) return [];
    const lines = linesOf(passage);
    return sentencesOf(passage).flatMap((sentence, index) => {
      const { text, words } = sentence;
      if (!isRule(sentence) || /[:：]$/.test(words)) return [];
      const at = { file: passage.file, line: lines[index] ?? passage.line };
      return { ...at, text, isBan: BAN.test(words), deed: deedOf(sentence) };
    });
  });
  const bans = new Map(orders.filter((it) => it.isBan).map((it) => [it.deed.join(" "), it]));
  return yield* flatEach(orders, ({ file, line, text, isBan, deed }): Problem | [] => {
    const openings = deed.slice(1, MAX_DEED_WORDS).map((_, at) => deed.slice(0, at + 2).join(" "));
    const ban = isBan ? undefined : openings.map((it) => bans.get(it)).find(Boolean);
    if (!ban) return [];
    return {
      check: "contradiction",
      severity: "warning",
      file,
      line,
      message: `${quote(text)} goes against ${cite(ban, { file, line })}: ${quote(ban.text)}`,
      fix: "Remove one of them, or say when each applies.",
    };
  });
}

/** The words of a rule without its "must" or "never". A piece of code or a Chinese character is one. */
function deedOf({ text, words }: Sentence): string[] {
  const code = codeIn(text).reverse();
  const rest = words.replace(BAN, " ").replace(DUTY, " ").toLowerCase();
  return (rest.match(/[§\p{sc=Han}]|[\w/][\w/.-]*(?<!\.)/gu) ?? [])
    .filter((it) => !/^(?:you|must|should|always|the)$/.test(it))
    .map((it) => (it === "§" ? (code.pop() ?? it) : it));
}

function cite({ file, line }: Source, from: Source): string {
  if (file === from.file) return `line ${line}`;
  return `line ${line} of ${posix.relative(posix.dirname(from.file), file)}`;
}
