// The whole file in one picture: a strip for each model, with a column for each rule.
import clsx from "clsx";
import type { ReactNode } from "react";
import { Card, Link } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import { type Column, columnsOf, LAYERS, type Peer, tallyOf } from "@/lib/insight/attention";
import { describeMark, HeatCell } from "./heat-cell";
import { openRuleHref } from "./links";

/** On a phone there is room for the line of only every few columns. */
const PHONE_TICKS = 7;

interface StripsProps {
  maps: Peer<"map">[];
  threshold: number;
  /** The map and the rule whose detail is open. */
  open: { id: number; key?: string };
}

export function MapStrips({ maps, ...shared }: StripsProps): ReactNode {
  return (
    <Card className="divide-y">
      {maps.map((map) => (
        <Strip key={map.id} map={map} {...shared} />
      ))}
    </Card>
  );
}

function Strip(props: Omit<StripsProps, "maps"> & { map: Peer<"map"> }): ReactNode {
  const { map, threshold, open } = props;
  const { rules } = map.result;
  const columns = columnsOf(rules, threshold);
  const tickEvery = Math.ceil(columns.length / PHONE_TICKS);
  const tallies = LAYERS.map((layer) => {
    const { passed, scored } = tallyOf(rules, layer, threshold);
    return scored > 0 ? `${passed} of ${scored} ${layer}` : `none asked if ${layer}`;
  });
  return (
    <div className="space-y-1.5 p-2 sm:p-3">
      <p className="flex flex-wrap justify-between gap-x-3 wrap-anywhere">
        <span className={clsx(map.id === open.id && "font-medium")}>
          {map.model}
          <span className="font-normal text-muted">, window {formatNumber(map.window)}</span>
        </span>
        <span className="text-muted">{tallies.join(" · ")}</span>
      </p>
      <div className="flex gap-1 text-xs/7 max-sm:text-[10px]">
        <div aria-hidden className="shrink-0 space-y-0.5 text-muted sm:pr-1">
          <p>Noticed</p>
          <p>Obeyed</p>
          <p className="leading-4">Line</p>
        </div>
        <ol aria-label={`Rules, by ${map.model}`} className="flex min-w-0 grow gap-px sm:gap-0.5">
          {columns.map((column, at) => {
            const [{ key, line }] = column.rules;
            const isOpen = map.id === open.id && column.rules.some((it) => it.key === open.key);
            return (
              <li key={key} className="min-w-0 flex-1">
                <Link
                  href={openRuleHref(map, key)}
                  scroll={false}
                  title={describeColumn(column)}
                  aria-label={describeColumn(column)}
                  aria-current={isOpen || undefined}
                  className={clsx(
                    "block space-y-0.5 rounded-sm ring-ink hover:ring-1",
                    isOpen && "ring-2",
                  )}
                >
                  {LAYERS.map((layer) => (
                    <HeatCell key={layer} {...column[layer]} threshold={threshold} isSmall />
                  ))}
                  <span
                    className={clsx(
                      "flex justify-center leading-4 text-muted tabular-nums",
                      at % tickEvery > 0 && "max-lg:invisible",
                    )}
                  >
                    {line}
                  </span>
                </Link>
              </li>
            );
          })}
        </ol>
      </div>
    </div>
  );
}

function describeColumn({ rules, noticed, obeyed }: Column): string {
  const [{ section, line }] = rules;
  const others = rules.length > 1 ? `, and the next ${rules.length - 1}` : "";
  return `${section}, line ${line}${others}. Noticed: ${describeMark(noticed)}. Obeyed: ${describeMark(obeyed)}.`;
}
