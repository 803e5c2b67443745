import clsx from "clsx";
import type { ReactNode } from "react";
import { Card, Notice, TextLink } from "@/components/ui";
import { type CapUse, formatDollars, isNearCap, PACE_DAYS, type Spend } from "@/lib/team/spend";

type Used = Pick<CapUse, "billed" | "estimated">;

const TITLES = { review: "Review", overall: "Overall" };

export function Caps({ spend }: { spend: Spend }): ReactNode {
  const { caps } = spend;
  const isCurrent = spend.month === spend.currentMonth;
  return (
    <div className="space-y-2.5">
      {isCurrent && caps.map((use) => <Warning key={use.cap} use={use} />)}
      <div className="grid gap-4 md:grid-cols-2">
        {caps.map((use) => (
          <Meter key={use.cap} use={use} />
        ))}
      </div>
      <p className="text-xs/5 text-muted">
        Review is the model that gives a second opinion on risky commands. Billed dollars are owed
        to a provider. Estimated ones stand for local models, and never block a call.{" "}
        {isCurrent
          ? `The forecast carries the pace of the last ${PACE_DAYS} days to the end of the month.`
          : "The caps are today’s."}
      </p>
    </div>
  );
}

function Warning({ use }: { use: CapUse }): ReactNode {
  const { cap, limit, billed, hasWarned } = use;
  const isNear = isNearCap(sum(use), limit);
  if (!isNear && !hasWarned) return null;
  const isSpent = billed > 0 && billed >= limit;
  const share = sum(use) >= limit ? "All" : `${Math.floor((100 * sum(use)) / limit)}%`;
  return (
    <Notice
      tone={isSpent ? "bad" : "caution"}
      title={
        isNear ? `${share} of the ${cap} cap is used` : `A call did not fit under the ${cap} cap`
      }
    >
      A paid call that could take billed dollars past it is not made, and its command goes to a
      person. An admin can <TextLink href="/settings/budget">raise the cap</TextLink>.
    </Notice>
  );
}

export function Meter({ use }: { use: CapUse }): ReactNode {
  const { cap, limit, billed, estimated, held, forecast } = use;
  const whole = Math.max(limit, sum(use) + held, 1);
  const width = (nanos: number | null): { width: string } => ({
    width: `${(100 * (nanos ?? 0)) / whole}%`,
  });
  const fill = isNearCap(sum(use), limit) ? "bg-caution" : "bg-accent";
  return (
    <Card role="group" aria-label={TITLES[cap]} className="space-y-2 p-4 tabular-nums">
      <div className="flex justify-between gap-3">
        <h2 className="font-semibold">{TITLES[cap]}</h2>
        <span className="text-muted">Cap {formatDollars(limit)}</span>
      </div>
      <p className="text-muted">
        <span className="text-2xl font-semibold tracking-tight text-ink">
          {formatDollars(billed)}
        </span>{" "}
        billed{estimated !== null && ` + ${formatDollars(estimated)} estimated`}
      </p>
      <div aria-hidden className="flex h-2 overflow-hidden rounded-full bg-line">
        <div className={fill} style={width(billed)} />
        <div className={clsx(fill, "opacity-40")} style={width(estimated)} />
        <div className="hatched bg-muted" style={width(held)} />
      </div>
      {held > 0 && <p className="text-muted">{formatDollars(held)} is held for calls under way.</p>}
      {forecast && (
        <p className="text-muted">
          Forecast: {formatDollars(forecast.billed)} billed
          {forecast.estimated !== null && ` + ${formatDollars(forecast.estimated)} estimated`}
          {sum(forecast) > limit && <span className="text-caution">, which is past the cap</span>}
        </p>
      )}
    </Card>
  );
}

function sum({ billed, estimated }: Used): number {
  return billed + (estimated ?? 0);
}
