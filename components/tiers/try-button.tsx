"use client";

import { type ReactNode, useState } from "react";
import { tryTierAction } from "@/app/actions/tiers";
import { ActionForm, Card, Submit } from "@/components/ui";

const NAMES = { planner: "Plan", verify: "Verify", review: "Review" };

interface WithTryButtonProps {
  tier: keyof typeof NAMES;
  mayTry: boolean;
  /** The form that saves the tier's model. */
  children: ReactNode;
}

/**
 * A result is cleared when a save starts, not when it ends: a test that is asked for during a save
 * runs after it, and so is about the new model.
 */
export function WithTryButton({ tier, mayTry, children }: WithTryButtonProps): ReactNode {
  const [saves, setSaves] = useState(0);
  return (
    <Card>
      <div onSubmit={() => setSaves(saves + 1)}>{children}</div>
      {mayTry && <TryButton key={saves} tier={tier} />}
    </Card>
  );
}

function TryButton({ tier }: Pick<WithTryButtonProps, "tier">): ReactNode {
  const [outcome, setOutcome] = useState<string>();
  return (
    <ActionForm
      action={tryTierAction}
      values={{ tier }}
      done={outcome}
      onDone={({ value }) => setOutcome(value)}
      className="flex flex-wrap gap-3 border-t px-4 py-3"
    >
      <Submit>Test {NAMES[tier]}</Submit>
    </ActionForm>
  );
}
