import { z } from "zod";
import { storedFigure } from "@/lib/platform/db";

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

export const quotedRule = z.object({ file: z.string(), line: z.number(), text: z.string() });
export type QuotedRule = z.output<typeof quotedRule>;

/** What Verify checks a command on. */
export const COUNTS = ["paths", "resources", "timing", "services"] as const;
export type Count = (typeof COUNTS)[number];

export const RISK_LABELS = ["data-loss", "outage", "lockout", "overload", "secret"] as const;

/** A tier's answer, checked in code. Stored, so only add to it. */
export const adviceSchema = z.object({
  stance: z.enum(["agrees", "objects", "unsure"]),
  /** The rest is the model's claim, not a finding. */
  reason: z.string(),
  labels: z.array(z.string()),
  cited: z.array(quotedRule),
  /** These are Verify's alone. */
  failed: z.array(z.enum(COUNTS)).optional(),
  confidence: z.object({ percent: storedFigure, from: z.enum(["odds", "model"]) }).optional(),
  /** How many rules that are only advice did not fit its prompt. */
  rulesLeftOut: z.number().optional(),
});
export type Advice = z.output<typeof adviceSchema>;
