import { Check, Eye, Info, OctagonAlert, Siren, TriangleAlert } from "lucide-react";
import type { BadgeProps } from "@/components/ui";
import type { IncidentStatus } from "@/lib/operations/incidents";
import type { IncidentOrigin, Severity } from "@/lib/platform/db";

export const STATUS_LOOKS: Record<IncidentStatus, BadgeProps> = {
  open: { label: "Open", tone: "bad", icon: Siren },
  acknowledged: { label: "Acknowledged", tone: "active", icon: Eye },
  resolved: { label: "Resolved", tone: "good", icon: Check },
};

export const SEVERITY_LOOKS: Record<Severity, BadgeProps> = {
  critical: { label: "Critical", tone: "bad", icon: OctagonAlert },
  warning: { label: "Warning", tone: "caution", icon: TriangleAlert },
  info: { label: "Info", icon: Info },
};

export const ORIGINS: Record<IncidentOrigin, string> = {
  alert: "by an alert",
  person: "by hand",
  breach: "by Belay",
  unknown_outcome: "by Belay",
};
