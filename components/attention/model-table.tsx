import type { ReactNode } from "react";
import { Figures, Section, TextLink } from "@/components/ui";
import { formatDuration, formatNumber } from "@/lib/base";
import type { ModelRow } from "@/lib/insight/attention";
import { formatDollars } from "@/lib/team/spend";
import { asPercent } from "./figures";
import { measurementHref, PAGES } from "./links";

export function ModelTable({ rows, hostId }: { rows: ModelRow[]; hostId: number }): ReactNode {
  const percent = (share?: number): string => (share === undefined ? "–" : asPercent(share));
  return (
    <Section
      title="Models"
      lead={
        <>
          From each model’s newest{" "}
          <TextLink href={`${PAGES.map}?host=${hostId}`}>rule map</TextLink>
          {rows.length > 0
            ? ". An accuracy of 50% is chance, and the cost is an estimate."
            : ". Make one, and it shows here."}
        </>
      }
    >
      {rows.length > 0 && (
        <Figures
          label="Models"
          headings={[
            "Model",
            "Accuracy",
            "Tail omitted",
            "Latency",
            "Requests a second",
            "1,000 calls",
          ]}
          rows={rows.map(
            ({ id, model, window, accuracy, tailOmission, latency, perThousandCalls }) => [
              <TextLink key={id} href={measurementHref({ id, hostId, kind: "map", stepId: null })}>
                {model}, window {formatNumber(window)}
              </TextLink>,
              percent(accuracy),
              percent(tailOmission),
              latency ? formatDuration(latency.medianMs) : "–",
              latency?.perSecond.toFixed(2) ?? "–",
              formatDollars(perThousandCalls),
            ],
          )}
        />
      )}
    </Section>
  );
}
