import clsx from "clsx";
import {
  CircleCheck,
  CircleHelp,
  CircleSlash,
  LoaderCircle,
  type LucideIcon,
  OctagonAlert,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { Citation } from "@/components/rules/citation";
import { Revealed, TEXT, TextLink, TINT, type Tone } from "@/components/ui";
import type { Advice } from "@/lib/agents/advisers";
import type { StoredOpinion } from "@/lib/agents/tiers";
import { formatList, plural } from "@/lib/base";
import type { StepInRun } from "@/lib/insight/views";
import type { OpinionStatus } from "@/lib/platform/db";
import { describeStanding } from "@/lib/team/audit";

const MODELS = { href: "/settings/models", label: "Model settings" };

const FROM_HOOK =
  "It saw only what the hook sent, with the rules that it cited. Belay cannot look at that machine.";

const LOOKS: Record<OpinionStatus, { tone: Tone; icon: LucideIcon; remedy?: typeof MODELS }> = {
  pending: { tone: "active", icon: LoaderCircle },
  agrees: { tone: "good", icon: CircleCheck },
  objects: { tone: "bad", icon: OctagonAlert },
  unsure: { tone: "caution", icon: CircleHelp },
  unset: { tone: "neutral", icon: CircleSlash, remedy: MODELS },
  down: { tone: "caution", icon: TriangleAlert, remedy: MODELS },
  over_budget: { tone: "caution", icon: TriangleAlert, remedy: { href: "/spend", label: "Spend" } },
  unreadable: { tone: "caution", icon: TriangleAlert },
  dropped: { tone: "neutral", icon: CircleSlash },
};

/** After the decision they stay only if one answered, and then all do, so that no failure is hidden. */
export function Opinions({ run, step }: StepInRun): ReactNode {
  const { opinions, status } = step;
  if (!opinions.some(({ answer }) => status === "awaiting" || answer)) return null;
  if (opinions.every((it) => it.status === "unset")) {
    return (
      <p className="text-muted">
        No model gave a second opinion, as none is set up.{" "}
        <TextLink href={MODELS.href}>{MODELS.label}</TextLink>
      </p>
    );
  }
  return (
    <ul
      aria-label="Model opinions"
      aria-live="polite"
      className="divide-y overflow-hidden rounded-md border"
    >
      {opinions.map((opinion) => (
        <Opinion
          key={opinion.tier}
          opinion={opinion}
          hostId={run.hookCall ? undefined : run.hostId}
          isAllowed={step.verdict === "allow"}
        />
      ))}
    </ul>
  );
}

interface OpinionProps {
  opinion: StoredOpinion;
  /** Undefined for a hook's command. */
  hostId: number | undefined;
  isAllowed: boolean;
}

function Opinion({ opinion, hostId, isAllowed }: OpinionProps): ReactNode {
  const { tier, status, answer, problem, late } = opinion;
  const { tone, icon: Icon, remedy } = LOOKS[status];
  const objects = status === "objects";
  return (
    <li className={clsx("flex gap-2 px-2.5 py-2", objects && TINT.bad)}>
      <Icon
        className={clsx("mt-0.5", TEXT[tone], status === "pending" && "motion-safe:animate-spin")}
      />
      <div className="min-w-0 space-y-0.5 wrap-anywhere">
        <p>
          <b className="font-medium">
            {describeStanding(tier, status)}
            {late && ", after the decision"}.
          </b>{" "}
          {answer && <Revealed text={`“${answer.reason}”`} />}
          {status === "pending" && (
            <span className="text-muted">That can take minutes, and you need not wait.</span>
          )}
          {problem && <span className="text-muted">{problem} </span>}
          {remedy && <TextLink href={remedy.href}>{remedy.label}</TextLink>}
        </p>
        {objects && isAllowed && <p>Your rules allow this command, and they outrank a model.</p>}
        {answer?.cited.map((rule) => (
          <p
            key={`${rule.file}:${rule.line}:${rule.text}`}
            className="line-clamp-2 text-xs/5 text-muted"
          >
            It cites <Citation hostId={hostId} at={rule} />
            <Revealed as="code" className="ml-2" text={rule.text} />
          </p>
        ))}
        <p className="text-xs/5 text-muted">
          {answer && hostId === undefined && `${FROM_HOOK} `}
          {describeGrounds(opinion)}
        </p>
      </div>
    </li>
  );
}

function describeGrounds({ model, answer, triggers }: StoredOpinion): string {
  const { failed = [], labels = [], rulesLeftOut = 0, confidence } = answer ?? {};
  return [
    failed.length > 0 && `Fails on ${formatList(failed)}.`,
    labels.length > 0 && `Risks: ${labels.join(", ")}.`,
    confidence && describeConfidence(confidence),
    rulesLeftOut > 0 && `${plural(rulesLeftOut, "further rule")} did not fit its prompt.`,
    triggers.length > 0 && `Why it was called: ${triggers.map(({ why }) => why).join(" ")}`,
    model && `Model: ${model}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function describeConfidence({ percent, from }: NonNullable<Advice["confidence"]>): string {
  return `${percent}% sure, ${from === "odds" ? "by its log-probabilities" : "by its own account"}.`;
}
