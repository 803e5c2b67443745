export interface Proposal {
  /** Unique among one text's proposals. */
  id: string;
  kind: "state" | "reorder" | "split" | "reword";
  title: string;
  why: string;
  /** The whole new text. */
  text: string;
}

/** Replaces lines `line` to `endLine`. With `endLine` one below `line`, it only inserts. */
export interface Edit {
  line: number;
  endLine: number;
  lines: string[];
}

/** A proposal before it is applied and checked. */
export type Draft = Omit<Proposal, "text"> & { edits: Edit[] };
