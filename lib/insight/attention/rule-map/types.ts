// A stored format, so only add to it.
import type { Source } from "@/lib/engine/rules";
import type { Estimate } from "../method/statistics";
import type { Exception } from "./exceptions";
import type { Pair } from "./pairs";

export interface Layer {
  score: Estimate;
  /** Whether it cannot be told from what the model does by chance. */
  isNoise: boolean;
}

export interface MappedRule extends Source {
  key: string;
  section: string;
  endLine: number;
  isEnforced: boolean;
  /** False where the window cut it off. */
  wasSent: boolean;
  /** Whether it starts in the last third of the rules. */
  isInTail: boolean;
  /** What was asked about. A layer is missing until it is measured. */
  values: string[];
  pairs: Pair[];
  noticed?: Layer;
  obeyed?: Layer & { withoutRules: Estimate };
}

export interface RuleMap {
  rules: MappedRule[];
  /** Rules past the limit of one map. */
  unlisted: number;
  /** Where the window cut something off, the first line that it kept. */
  sentFrom?: Source;
  exceptions: Exception[];
  /** Of the calls that held the rules. */
  latency?: { medianMs: number; perSecond: number };
}
