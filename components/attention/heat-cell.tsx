import clsx from "clsx";
import { Scissors } from "lucide-react";
import type { ReactNode } from "react";
import { type Grade, gradeOf, LAYERS, type MappedRule, type Mark } from "@/lib/insight/attention";
import { asScore, heatOf, wash } from "./figures";

const WORDS: Record<Grade, string> = {
  strong: "At or over the threshold",
  weak: "Weak",
  noise: "Within noise",
  regardless: "Obeyed even without the rule",
  not_sent: "Not sent",
  unmeasured: "Not measured",
};

const LOOKS: Partial<Record<Grade, string>> = {
  noise: "bg-line",
  not_sent: "hatched border border-line-strong",
  unmeasured: "border border-dashed border-line-strong text-muted",
};

const SIGNS: Record<Grade, ReactNode> = {
  strong: "✓",
  weak: "↓",
  noise: "≈",
  regardless: "*",
  not_sent: <Scissors className="inline size-3! sm:size-4!" />,
  unmeasured: "–",
};

interface HeatCellProps extends Mark {
  threshold: number;
  /** Shows its sign alone, unless the screen is wide. */
  isSmall?: boolean;
  className?: string;
}

export function describeMark({ grade, score }: Mark): string {
  return score === undefined ? WORDS[grade] : `${WORDS[grade]}, ${asScore(score)}`;
}

/** Each grade has its own sign as well as its own shade. */
export function HeatCell({
  grade,
  score,
  threshold,
  isSmall,
  className,
}: HeatCellProps): ReactNode {
  const figure = score === undefined || LOOKS[grade] ? "" : asScore(score);
  const heat =
    grade === "regardless"
      ? wash("accent", 0.6)
      : heatOf(score ?? Number(grade === "strong"), threshold);
  return (
    <span
      title={isSmall ? undefined : describeMark({ grade, score })}
      className={clsx(
        "relative block shrink-0 rounded-sm text-center font-sans whitespace-nowrap tabular-nums",
        isSmall ? "h-7 text-xs/7" : "min-h-5 text-xs/5",
        LOOKS[grade],
        className,
      )}
      style={LOOKS[grade] ? undefined : { background: heat }}
    >
      <span className={clsx(isSmall && "max-xl:hidden")}>{figure}</span>
      {SIGNS[grade]}
      <span className="sr-only"> {WORDS[grade]}</span>
    </span>
  );
}

export function RuleCells({ rule, threshold }: { rule: MappedRule; threshold: number }): ReactNode {
  return LAYERS.map((layer) => (
    <HeatCell
      key={layer}
      grade={gradeOf(rule, layer, threshold)}
      score={rule[layer]?.score.value}
      threshold={threshold}
      className="w-10 sm:w-12"
    />
  ));
}

/** Stands over `RuleCells`, with `children` over the text beside them. */
export function ColumnHeadings({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex gap-1 border-b px-2 py-1.5 font-sans text-xs/5 text-muted max-sm:text-[10px]">
      <span className="w-10 shrink-0 text-center sm:w-12">Noticed</span>
      <span className="w-10 shrink-0 text-center sm:w-12">Obeyed</span>
      <span className="min-w-0 pl-2 wrap-anywhere">{children}</span>
    </div>
  );
}

export function Legend({ threshold }: { threshold: number }): ReactNode {
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-4 gap-y-1.5 text-xs text-muted">
      {(Object.keys(WORDS) as Grade[]).map((grade) => (
        <li key={grade} className="flex items-center gap-1.5">
          <span aria-hidden className="text-ink">
            <HeatCell grade={grade} threshold={threshold} className="w-7" />
          </span>
          {WORDS[grade]}
        </li>
      ))}
    </ul>
  );
}
