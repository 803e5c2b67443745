import {
  Check,
  Clock,
  Info,
  Lock,
  LockOpen,
  MessageSquare,
  OctagonAlert,
  TriangleAlert,
  X,
} from "lucide-react";
import type { BadgeProps } from "@/components/ui";
import type { LintSeverity, Standing } from "@/lib/engine/rules";
import type { VersionRow } from "@/lib/policy/rulebook";

export const STANDING_LOOKS: Record<Standing, BadgeProps> = {
  enforced: { tone: "active", icon: Lock, label: "Enforced" },
  partly: { tone: "caution", icon: LockOpen, label: "Partly enforced" },
  advice: { icon: MessageSquare, label: "Advice only" },
};

export const SEVERITY_LOOKS: Record<LintSeverity, Required<BadgeProps>> = {
  error: { tone: "bad", icon: OctagonAlert, label: "Error" },
  warning: { tone: "caution", icon: TriangleAlert, label: "Warning" },
  note: { tone: "neutral", icon: Info, label: "Note" },
};

export const VERSION_LOOKS: Record<VersionRow["status"], BadgeProps> = {
  in_force: { tone: "good", icon: Check, label: "In force" },
  pending: { tone: "caution", icon: Clock, label: "Needs an admin" },
  rejected: { tone: "bad", icon: X, label: "Rejected" },
  earlier: { label: "Earlier" },
  withdrawn: { label: "Withdrawn" },
  kept: { label: "Never valid" },
};
