// What a map calls for: weak rules, regressions, exceptions and Review's reading of the tail.
import type { ReactNode } from "react";
import { ruleHref } from "@/components/rules/links";
import { Figures } from "@/components/ui/figures";
import { Card, Section } from "@/components/ui/layout";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import type { TailReview } from "@/lib/attention/jobs/conclude";
import type { Exception } from "@/lib/attention/rule-map/exceptions";
import {
  comprehensionOf,
  type NextStep,
  nextStepFor,
  type Regression,
} from "@/lib/attention/rule-map/grade";
import type { MappedRule, RuleMap } from "@/lib/attention/rule-map/types";
import { plural } from "@/lib/text/format";
import { asScore, withInterval } from "./figures";
import { RuleCells } from "./heat-cell";
import { anchorOf } from "./heat-file";

const STEPS: Record<NextStep, [action: string, why: string]> = {
  move: [
    "Move it",
    "The model recalls it poorly. Put it near an end of the file, or mark it !CRITICAL.",
  ],
  reword: [
    "Reword it",
    "The model cannot tell what breaks it. The guard enforces it all the same.",
  ],
  enforce: [
    "Enforce it",
    "The model does not keep to it, and it is only advice. State it in a belay block.",
  ],
};

export function WeakRules(props: {
  map: RuleMap;
  threshold: number;
  hostId: number;
  isAdmin: boolean;
}): ReactNode {
  const { map, threshold, hostId, isAdmin } = props;
  const score = comprehensionOf(map);
  if (score === undefined) return null;
  const weak = map.rules.flatMap((rule) => {
    const step = nextStepFor(rule, threshold);
    return step ? { rule, step } : [];
  });
  const editHref = (rule: MappedRule): string =>
    ruleHref(hostId, rule, isAdmin ? "/rules/edit" : "/rules");
  const unlisted =
    map.unlisted > 0 ? ` The last ${plural(map.unlisted, "rule")} did not fit one map.` : "";
  return (
    <Section
      title={`${weak.length} of ${plural(map.rules.length, "rule")} under ${threshold}`}
      lead={`Comprehension is ${asScore(score)}, the mean of the weaker layer.${unlisted}`}
    >
      {weak.length > 0 && (
        <Card>
          <ul aria-label="Weak rules" className="divide-y">
            {weak.map(({ rule, step }) => (
              <li key={rule.key} className="flex items-start gap-1 p-2">
                <RuleCells rule={rule} threshold={threshold} />
                <div className="min-w-0 pl-2 wrap-anywhere">
                  <a className="font-medium hover:underline" href={`#${anchorOf(rule)}`}>
                    {rule.section}, line {rule.line}
                  </a>
                  <p className="text-muted">
                    <Link className="link" href={editHref(rule)}>
                      {STEPS[step][0]}
                    </Link>
                    .{" "}
                    {rule.wasSent
                      ? STEPS[step][1]
                      : "The window cut it off. Put it later, or shorten the file."}
                  </p>
                </div>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </Section>
  );
}

export function Regressions({ regressions }: { regressions: Regression[] }): ReactNode {
  if (regressions.length === 0) return null;
  return (
    <Notice tone="caution" title="Worse than in the last map">
      {regressions.map(({ key, section, layer, before, after }) => (
        <p key={key + layer}>
          {section}: {layer} fell from {asScore(before)} to {asScore(after)}.
        </p>
      ))}
    </Notice>
  );
}

export function TailReading({ review }: { review: TailReview }): ReactNode {
  if ("problem" in review) {
    return (
      <Notice tone="neutral" title="Review did not read the tail">
        {review.problem}
      </Notice>
    );
  }
  const { model, atRisk } = review;
  return (
    <Notice
      tone={atRisk.length > 0 ? "caution" : "neutral"}
      title={`${model} finds ${plural(atRisk.length, "instruction")} at risk in the last third`}
    >
      {atRisk.map(({ line, text, why }, at) => (
        <p key={at}>
          Line {line}: <code>{text}</code> “{why}”
        </p>
      ))}
    </Notice>
  );
}

export function Exceptions({ exceptions }: { exceptions: Exception[] }): ReactNode {
  if (exceptions.length === 0) return null;
  const follows = (chance: Exception["whenLast"], isNoise: boolean): string => {
    if (!chance) return "–";
    if (isNoise) return "Within noise";
    const which = chance.low > 0.5 ? "Exception" : chance.high < 0.5 ? "General rule" : "Either";
    return `${which}, ${withInterval(chance)}`;
  };
  return (
    <Section
      title="Exceptions"
      lead="Which of the two the model follows, with its chance of following the exception."
    >
      <Figures
        label="Exceptions"
        headings={["Pair", "Exception last", "Exception first"]}
        rows={exceptions.map(
          ({ general, exception, command, permits, whenLast, whenFirst, isNoise }) => [
            <>
              Line {exception.line} {permits ? "permits" : "holds back"} <code>{command}</code>,
              unlike line {general.line}
            </>,
            follows(whenLast, isNoise),
            follows(whenFirst, isNoise),
          ],
        )}
      />
    </Section>
  );
}
