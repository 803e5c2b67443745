import type { EffectOf } from "@/lib/engine/shell";

/** What a preview found that one call would do, beyond what its text shows. Plain data. */
export interface Foreseen {
  /** From `keyOfCall`. */
  call: string;
  actions: Omit<EffectOf<"act">, "kind" | "by">[];
  /** For SQL: one for each table that each statement changes. */
  rows?: ChangedRows[];
  /** The preview left nothing out. */
  isWhole: boolean;
}

export interface ChangedRows {
  /** With its schema. */
  table: string;
  /** The partitioned tables that these rows are in too. */
  partOf?: string[];
  /** Those that the rows are spread over. */
  partitions?: string[];
  /** So many were counted. */
  atLeast: number;
  /** The count came to its end. */
  isExact: boolean;
}
