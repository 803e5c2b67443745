import type { ReactNode } from "react";
import { adoptZonesAction } from "@/app/actions/attention";
import { ActionButton, Figures, Section } from "@/components/ui";
import { formatNumber } from "@/lib/base";
import type { Zones } from "@/lib/engine/rules";
import { LEAST_TOKENS, toAdopt } from "@/lib/insight/attention";

const ROWS: [string, keyof Zones][] = [
  ["Good from the start", "headTokens"],
  ["Good before the end", "tailTokens"],
  ["Longest file that is good throughout", "fileTokens"],
];

export function ZonesOffer(props: {
  id: number;
  zones: Zones;
  inForce: Zones;
  mayAdopt: boolean;
}): ReactNode {
  const { id, zones, inForce, mayAdopt } = props;
  const isAdopted = ROWS.every(([, key]) => toAdopt(zones)[key] === inForce[key]);
  return (
    <Section
      title="This model’s zones"
      lead={
        isAdopted
          ? "Lint and packing go by them."
          : `Adopting them writes attention_weights.yaml, for lint and packing to go by. None is set under ${LEAST_TOKENS}.`
      }
      actions={
        mayAdopt &&
        !isAdopted && (
          <ActionButton action={adoptZonesAction} values={{ id }} variant="primary" label="Adopt" />
        )
      }
    >
      <Figures
        label="Zones"
        headings={["In tokens", "Measured", "In force"]}
        rows={ROWS.map(([name, key]) => [
          name,
          zones[key] > 0 ? formatNumber(zones[key]) : "None found",
          formatNumber(inForce[key]),
        ])}
      />
    </Section>
  );
}
