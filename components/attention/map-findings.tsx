// What a map calls for: weak rules, regressions, exceptions and Review's reading of the tail.
import type { ReactNode } from "react";
import { ruleHref } from "@/components/rules/links";
import { Card, Figures, Link, Notice, Revealed, Section, TextLink } from "@/components/ui";
import { oneLine, plural } from "@/lib/base";
import {
  comprehensionOf,
  type Exception,
  isAtChance,
  type NextStep,
  type Regression,
  type RuleMap,
  type TailReview,
  type WeakRule,
} from "@/lib/insight/attention";
import { asScore, withInterval } from "./figures";
import { ColumnHeadings, RuleCells } from "./heat-cell";
import { openRuleHref } from "./links";

const STEPS: Record<NextStep, [action: string, why: string]> = {
  move: [
    "Move it",
    "The model recalls it poorly. Put it near an end of the file, or mark it !CRITICAL.",
  ],
  reword: ["Reword it", "The model cannot tell what breaks it. The guard still enforces it."],
  enforce: [
    "Enforce it",
    "The model does not keep to it, and it is only advice. State it in a belay block.",
  ],
};

export function WeakRules(props: {
  map: RuleMap;
  weak: WeakRule[];
  threshold: number;
  id: number;
  hostId: number;
  isAdmin: boolean;
}): ReactNode {
  const { map, weak, threshold, id, hostId, isAdmin } = props;
  const score = comprehensionOf(map);
  if (score === undefined) return null;
  const unlisted =
    map.unlisted > 0 ? ` The last ${plural(map.unlisted, "rule")} did not fit one map.` : "";
  return (
    <Section
      title={`${weak.length} of ${plural(map.rules.length, "rule")} under ${threshold}`}
      lead={`Comprehension is ${asScore(score)}, the mean of the weaker layer.${unlisted}`}
    >
      {isAtChance(map) && (
        <Notice tone="caution" title="This model is at chance on every rule">
          It cannot tell a command that breaks a rule from one that does not, so rewording will not
          help. Try a larger model. The guard still enforces its rules.
        </Notice>
      )}
      {weak.length > 0 && (
        <Card>
          <ColumnHeadings>Rule</ColumnHeadings>
          <ul aria-label="Weak rules" className="divide-y">
            {weak.map((it) => (
              <li key={it.rule.key} className="flex items-start gap-1 p-2">
                <RuleCells rule={it.rule} threshold={threshold} />
                <div className="min-w-0 pl-2 wrap-anywhere">
                  <Link
                    className="font-medium hover:underline"
                    href={`${openRuleHref({ id, hostId }, it.rule.key)}#glance`}
                  >
                    {it.rule.section}
                    {it.place && `, line ${it.place.line}`}
                  </Link>
                  {it.text && <Revealed as="p" className="line-clamp-3" text={oneLine(it.text)} />}
                  <Advice
                    {...it}
                    href={ruleHref(hostId, it.place, isAdmin ? "/rules/edit" : "/rules")}
                  />
                </div>
              </li>
            ))}
          </ul>
        </Card>
      )}
    </Section>
  );
}

function Advice({ rule, place, step, href }: WeakRule & { href: string }): ReactNode {
  if (!place) return <p className="text-muted">It has been changed or removed since this map.</p>;
  if (!step) return null;
  const [action, why] = STEPS[step];
  return (
    <p className="text-muted">
      <TextLink href={href}>{action}</TextLink>.{" "}
      {rule.wasSent ? why : "The window cut it off. Put it later, or shorten the file."}
    </p>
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
