import type { Source } from "@/lib/engine/rules";

/** One command and its circumstances, as Belay measured them. Every text is already masked. */
export interface Dossier {
  command: string;
  effect: string;
  /** The largest files that it changes, a line each. */
  files: string[];
  time: string;
  resources: string;
  /** The state of each service that the rules or the command name. */
  services: string[];
}

export interface QuotedRule extends Source {
  text: string;
}

/** What Verify checks a command on. */
export const COUNTS = ["paths", "resources", "timing", "services"] as const;
export type Count = (typeof COUNTS)[number];

export const RISK_LABELS = ["data-loss", "outage", "lockout", "overload", "secret"] as const;

/** A tier's answer, checked in code. Stored, so only add to it. */
export interface Advice {
  stance: "agrees" | "objects" | "unsure";
  /** The rest is the model's claim, not a finding. */
  reason: string;
  labels: string[];
  cited: QuotedRule[];
  /** These are Verify's alone. */
  failed?: Count[];
  confidence?: { percent: number; from: "odds" | "model" };
  /** How many rules that are only advice did not fit its prompt. */
  rulesLeftOut?: number;
}
