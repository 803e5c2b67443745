import type { EffectOf } from "@/lib/engine/shell";

/** What a preview found that one call would do, beyond what its text shows. Plain data. */
export interface Foreseen {
  /** From `keyOfCall`. */
  call: string;
  actions: Omit<EffectOf<"act">, "kind" | "by">[];
  /** The preview left nothing out. */
  isWhole: boolean;
}
