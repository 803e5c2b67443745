import { Ban, Check, Fence, Keyboard, Siren, X } from "lucide-react";
import { STEP_LOOKS } from "@/components/runs/looks";
import type { BadgeProps } from "@/components/ui";
import type { AgentCall, Reported } from "@/lib/operations/runs";

export const FATE_LOOKS: Record<AgentCall["fate"], BadgeProps> = {
  ...STEP_LOOKS,
  released: { label: "Allowed", tone: "neutral", icon: Check },
  approved: { label: "Approved", tone: "good", icon: Check },
  passed: { label: "Passed", tone: "neutral", icon: Check },
  fenced: { label: "Fenced", tone: "neutral", icon: Fence },
  asked: { label: "Asked at the keyboard", tone: "caution", icon: Keyboard },
  refused: { label: "Refused", tone: "caution", icon: Ban },
  glass: { label: "Glass broken", tone: "bad", icon: Siren },
};

export function lookOfResult({ failed, exitCode }: Reported): BadgeProps {
  if (!failed) return STEP_LOOKS.succeeded;
  return { label: exitCode ? `Failed, exit ${exitCode}` : "Failed", tone: "bad", icon: X };
}
