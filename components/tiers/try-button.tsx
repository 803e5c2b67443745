"use client";

import { type ReactNode, useState } from "react";
import { tryTierAction } from "@/app/actions/tiers";
import { ActionForm, Submit } from "@/components/ui/action-form";

const NAMES = { planner: "Plan", verify: "Verify", review: "Review" };

export function TryButton({ tier }: { tier: keyof typeof NAMES }): ReactNode {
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
