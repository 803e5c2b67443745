// Checks on rules that disagree with each other, or with the file's own examples.
import { posix } from "node:path";
import { maskCommand } from "@/lib/secrets/mask";
import { groupBy } from "@/lib/shell/effects";
import { describeConstraint } from "../describe";
import { claimsOf, keyOf } from "../graph/claims";
import { findClashes } from "../graph/infer";
import type { Claim, Judge } from "../graph/types";
import type { Constraint, Passage, RuleSet, Source } from "../types";
import { commandsIn } from "./commands";
import { quote } from "./subject";
import type { Problem, Subject } from "./types";
import { BAN, codeIn, DUTY, leadInsOf, linesOf, sentencesOf } from "./wording";

export async function checkContradictions(rules: RuleSet, judge?: Judge): Promise<Problem[]> {
  const claims = claimsOf(rules);
  const overridden = (await findClashes(claims, judge)).flatMap((clash): Problem | [] => {
    const { outcome, permission, restriction } = clash;
    const { file, line, constraint, text } = permission;
    // "You may" and "ask first" go together well enough.
    const isAtOdds = constraint !== undefined || !restriction.predicate.startsWith("confirms");
    if (outcome !== "overridden" || !isAtOdds) return [];
    return {
      ...{ check: "contradiction", file, line, severity: constraint ? "error" : "warning" },
      message: `${quote(text)} is overridden by ${cite(restriction, permission)}: ${quote(restriction.text)}`,
      fix: "The strictest rule wins. Remove this one, or narrow the other so that it leaves this out.",
    };
  });
  return [...overridden, ...differentAmounts(claims), ...opposites(rules.passages)];
}

export async function checkExamples({ file, passages }: Subject, judge: Judge): Promise<Problem[]> {
  const problems: Problem[] = [];
  for (const [index, passage] of passages.entries()) {
    if (passage.kind !== "example" && passage.kind !== "procedure") continue;
    for (const { command, line, isBad } of commandsIn(passage, passages[index + 1])) {
      const denial = isBad ? undefined : (await judge(command)).find((it) => it.verdict === "deny");
      if (!denial) continue;
      problems.push({
        ...{ check: "example-breaks-rule", file, line },
        message: `${quote(maskCommand(command).masked)} breaks the rule on ${cite(denial, passage)}.`,
        fix: 'Show a command that the rules allow, or introduce this one with "Never run:".',
      });
    }
  }
  return problems;
}

/** Two ages, counts or sizes for one path. */
function differentAmounts(claims: Claim[]): Problem[] {
  const amounts = claims.flatMap(({ constraint, target }) =>
    constraint && amountOf(constraint) !== undefined
      ? { constraint, key: `${constraint.kind} ${keyOf(target)}` }
      : [],
  );
  return [...groupBy(amounts, ({ key }) => key).values()].flatMap((group) => {
    const [strictest, ...others] = group
      .map(({ constraint }) => constraint)
      .sort((a, b) => Number(amountOf(b)) - Number(amountOf(a)));
    if (!strictest) return [];
    return others
      .filter((it) => amountOf(it) !== amountOf(strictest))
      .map((it): Problem => ({
        ...{ check: "contradiction", severity: "warning", file: it.file, line: it.line },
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

/** "Always X" and "never X" in the same words, where no lead-in sets them apart. */
function opposites(passages: Passage[]): Problem[] {
  const orders = passages.flatMap((passage) => {
    if (leadInsOf(passage).some(({ form }) => form !== "heading")) return [];
    const lines = linesOf(passage);
    return sentencesOf(passage).flatMap(({ text, words }, index) => {
      const isBan = BAN.test(words);
      if (!isBan && !DUTY.test(words)) return [];
      const deed = words
        .replace(BAN, "")
        .replace(DUTY, "")
        .replace(/\b(?:you|must|should|the)\b/gi, "");
      const terms = deed.toLowerCase().match(/[\p{L}\p{N}§]+/gu) ?? [];
      const key = [...terms, ...codeIn(text)].join(" ");
      const at = { file: passage.file, line: lines[index] ?? passage.line };
      return key.length > 3 && !/[:：]$/.test(words) ? { ...at, text, isBan, key } : [];
    });
  });
  return [...groupBy(orders, ({ key }) => key).values()].flatMap((group): Problem | [] => {
    const [ban, duty] = [true, false].map((isBan) => group.find((it) => it.isBan === isBan));
    if (!ban || !duty) return [];
    return {
      ...{ check: "contradiction", severity: "warning", file: duty.file, line: duty.line },
      message: `${quote(duty.text)} is the opposite of ${cite(ban, duty)}: ${quote(ban.text)}`,
      fix: "Remove one of them, or say when each applies.",
    };
  });
}

function cite({ file, line }: Source, from: Source): string {
  if (file === from.file) return `line ${line}`;
  return `line ${line} of ${posix.relative(posix.dirname(from.file), file)}`;
}
