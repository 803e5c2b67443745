import type { ReactNode } from "react";
import { Badge, Disclosure, Revealed, type Tone, Words } from "@/components/ui";
import { formatList, formatNumber, plural } from "@/lib/base";
import type { PlanPreview } from "@/lib/policy/previews";
import { Gaps } from "./gaps";

type Resource = PlanPreview["resources"][number];

const ACTIONS: Record<Resource["action"], [label: string, tone: Tone]> = {
  destroy: ["Destroy", "bad"],
  replace: ["Replace", "bad"],
  forget: ["Drop from state", "caution"],
  update: ["Update", "caution"],
  create: ["Create", "good"],
  import: ["Import", "neutral"],
  move: ["Move", "neutral"],
};

interface TerraformPlanProps {
  preview: PlanPreview;
  isWaiting: boolean;
  isDenied?: boolean;
}

export function TerraformPlan({ preview, isWaiting, isDenied }: TerraformPlanProps): ReactNode {
  const { counts, resources, outputs, gaps } = preview;
  const count = Object.values(counts ?? {}).reduce((sum, it) => sum + it, 0);
  const label =
    count > 0 ? `Plan for ${plural(count, "resource")}` : "The plan changes no resource";
  return (
    <>
      {isWaiting && (
        <Gaps
          title={counts ? "The plan does not show everything" : "There is no plan to show"}
          gaps={gaps}
        />
      )}
      {counts && (
        <Disclosure label={label} open={isWaiting}>
          {count > 0 && (
            <div
              role="group"
              aria-label={label}
              tabIndex={0}
              className="max-h-96 overflow-y-auto rounded-md border text-xs"
            >
              <ul className="divide-y">
                {resources.map((it, index) => (
                  <ResourceItem key={index} resource={it} />
                ))}
              </ul>
              {count > resources.length && (
                <p className="border-t px-2 py-1 text-muted">
                  And {formatNumber(count - resources.length)} more.
                </p>
              )}
            </div>
          )}
          {outputs.length > 0 && (
            <p className="mt-1.5 wrap-anywhere text-muted">
              Outputs that change: <Revealed text={formatList(outputs)} />.
            </p>
          )}
        </Disclosure>
      )}
      {!isDenied && <WhatRuns preview={preview} isWaiting={isWaiting} />}
    </>
  );
}

function WhatRuns({ preview, isWaiting }: TerraformPlanProps): ReactNode {
  const { runs, prompts, whyAsTyped, planFile } = preview;
  if (runs)
    return (
      <p className="py-1 text-muted">
        {planFile ? `Belay keeps a copy of ${planFile}.` : "Belay saved this plan."}{" "}
        {prompts ? "With an approval, this" : "This"} runs in place of the command as typed:{" "}
        <code className="font-mono text-xs text-ink">
          <Words text={runs} />
        </code>
      </p>
    );
  if (!isWaiting || !whyAsTyped) return null;
  return (
    <p className="py-1 text-muted">
      It runs as typed, as {whyAsTyped}.{" "}
      {planFile
        ? `If ${planFile} has changed by then, it needs a new approval.`
        : "So it makes a plan of its own. Belay plans again just before, and needs a new approval if that plan does more."}
    </p>
  );
}

function ResourceItem({ resource }: { resource: Resource }): ReactNode {
  const { address, action, why, attributes, attributeCount } = resource;
  const [label, tone] = ACTIONS[action];
  return (
    <li className="space-y-1 px-2 py-1.5 wrap-anywhere">
      <p className="flex items-baseline gap-2">
        <Badge tone={tone} label={label} />
        <Revealed as="span" className="min-w-0 font-mono font-medium" text={address} />
      </p>
      {why && <Revealed as="p" className="pl-2 text-muted" text={why} />}
      {attributes.map((it, index) => (
        <AttributeLine key={index} attribute={it} isNew={action === "create"} />
      ))}
      {attributeCount > attributes.length && (
        <p className="pl-2 text-muted">
          And {formatNumber(attributeCount - attributes.length)} more.
        </p>
      )}
    </li>
  );
}

interface AttributeLineProps {
  attribute: Resource["attributes"][number];
  isNew: boolean;
}

function AttributeLine({ attribute, isNew }: AttributeLineProps): ReactNode {
  const { name, before = "(none)", isHidden, isUnknown, forcesReplacement } = attribute;
  const after = isUnknown ? "(known after apply)" : (attribute.after ?? "(none)");
  const change = isNew ? after : `${before} → ${after}`;
  return (
    <p className="pl-2 font-mono">
      <Revealed as="span" className="text-muted" text={`${name}: `} />
      <Revealed text={isHidden ? "(sensitive)" : change} />
      {forcesReplacement && (
        <span className="ml-2 inline-block font-sans font-medium text-bad">forces replacement</span>
      )}
    </p>
  );
}
