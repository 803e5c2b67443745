import { Check, CircleSlash, Hourglass, X } from "lucide-react";
import type { BadgeProps } from "@/components/ui";
import type { ChannelKind, DeliveryStatus } from "@/lib/platform/db";
import type { MessageType } from "@/lib/team/notifications";

export const KIND_NAMES: Record<ChannelKind, string> = {
  slack: "Slack",
  webhook: "Signed webhook",
};

export const TYPE_NAMES: Record<MessageType, string> = {
  "approval.requested": "Approval request",
  "approval.reminder": "Reminder",
  "agent.glass_broken": "Glass broken",
  "rules.pending": "Rule change",
  "budget.warning": "Budget warning",
  "attention.regressed": "Weaker rules",
  "run.held": "Run needs a look",
  "incident.opened": "Incident",
  "incident.alerted": "Alert",
  "incident.storm": "More alerts",
  "rules.fallback": "Unusable rules",
  "model.down": "Model down",
  "disk.full": "Disk full",
  "emergency.reminder": "Reminder",
  test: "Test",
};

export const DELIVERY_LOOKS: Record<DeliveryStatus, BadgeProps> = {
  queued: { tone: "caution", icon: Hourglass, label: "Queued" },
  sent: { tone: "good", icon: Check, label: "Sent" },
  failed: { tone: "bad", icon: X, label: "Failed" },
  dropped: { icon: CircleSlash, label: "No longer needed" },
};
