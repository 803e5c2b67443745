import type { Tone } from "@/lib/insight/views";

export type { Tone };

export const TEXT: Record<Tone, string> = {
  neutral: "text-muted",
  active: "text-accent",
  good: "text-good",
  caution: "text-caution",
  bad: "text-bad",
};

export const TINT: Record<Tone, string> = {
  neutral: "border-line bg-sunken",
  active: "border-accent/25 bg-accent-tint",
  good: "border-good/25 bg-good-tint",
  caution: "border-caution/25 bg-caution-tint",
  bad: "border-bad/25 bg-bad-tint",
};
