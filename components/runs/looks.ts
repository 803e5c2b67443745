import {
  Ban,
  Check,
  CircleHelp,
  CircleSlash,
  CornerDownRight,
  Eye,
  Hourglass,
  LoaderCircle,
  ShieldX,
  TimerOff,
  X,
} from "lucide-react";
import type { BadgeProps } from "@/components/ui";
import type { Verdict } from "@/lib/engine/guard";
import type { RunStatus, StepStatus } from "@/lib/platform/db";

type Look = Required<BadgeProps>;

export const RUN_LOOKS: Record<RunStatus, Look> = {
  working: { label: "Working", tone: "active", icon: LoaderCircle },
  waiting: { label: "Needs approval", tone: "caution", icon: Hourglass },
  held: { label: "Needs a look", tone: "caution", icon: Eye },
  running: { label: "Running", tone: "active", icon: LoaderCircle },
  unknown: { label: "Outcome unknown", tone: "bad", icon: CircleHelp },
  finished: { label: "Finished", tone: "good", icon: Check },
  stopped: { label: "Stopped", tone: "caution", icon: Ban },
  failed: { label: "Failed", tone: "bad", icon: X },
  cancelled: { label: "Cancelled", tone: "neutral", icon: CircleSlash },
};

/** A run that a denial stopped reads as waived once its command has gone on in another run. */
export function lookOfRun(status: RunStatus, wasWaived: boolean): Look {
  const isWaived = status === "stopped" && wasWaived;
  return isWaived ? { label: "Waived", tone: "caution", icon: CornerDownRight } : RUN_LOOKS[status];
}

export const STEP_LOOKS: Record<StepStatus, Look> = {
  proposed: { ...RUN_LOOKS.working, label: "Checking" },
  awaiting: RUN_LOOKS.waiting,
  ready: { label: "About to run", tone: "active", icon: Hourglass },
  running: RUN_LOOKS.running,
  unknown: RUN_LOOKS.unknown,
  succeeded: { ...RUN_LOOKS.finished, label: "Succeeded" },
  failed: RUN_LOOKS.failed,
  denied: { label: "Denied", tone: "bad", icon: ShieldX },
  rejected: { ...RUN_LOOKS.stopped, label: "Rejected" },
  expired: { label: "Expired", tone: "caution", icon: TimerOff },
  cancelled: RUN_LOOKS.cancelled,
  released: { ...RUN_LOOKS.finished, label: "Released" },
};

export const VERDICT_LOOKS: Record<Verdict, Look> = {
  allow: { ...STEP_LOOKS.succeeded, label: "Allowed" },
  ask: STEP_LOOKS.awaiting,
  deny: STEP_LOOKS.denied,
};
