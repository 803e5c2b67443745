import type { Span } from "../spans";

export interface Line extends Span {
  text: string;
}

/** Lines that hold secrets because of what heads them. */
export interface Block extends Span {
  head: Line[];
  secrets: Span[];
}

/** A block whose `last` line is known by its index. */
export type Found = Pick<Block, "head" | "secrets"> & { last: number };

/** No longer line heads a block. */
export const MAX_HEAD = 2000;
