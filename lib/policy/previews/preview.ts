import type { z } from "zod";
import type { Assessment } from "@/lib/engine/guard";
import type { Here, Place, Rehearsal } from "@/lib/platform/machines";
import type { TextEdit } from "./edit";

/**
 * Asks a real system what a command would do, and changes nothing there. It is asked when a person
 * is, and again just before the command runs. The approval holds only if both answers agree.
 */
export interface Preview<Schema extends z.ZodObject = z.ZodObject> {
  /** What people and the API are shown. It is stored, so only add to it. */
  schema: Schema;
  /** The verdict rests on it, so it is shown even where nobody is asked. */
  explainsVerdict?: true;
  /** Undefined for a command that this kind has nothing to say about. `earlier` is what a person was last shown. */
  ask(
    request: PreviewRequest,
    earlier?: z.output<Schema>,
  ): Promise<PreviewAnswer<z.output<Schema>> | undefined>;
  /** Why the command would now go to another system, if it would. Follows "but". */
  findMove(approved?: z.output<Schema>, now?: z.output<Schema>): string | undefined;
  /** How two answers differ, given that their digests do. Follows "but". */
  describeDrift(approved: z.output<Schema>, now: z.output<Schema>): string;
}

export interface PreviewRequest {
  config: Here;
  host: Place;
  assessment: Assessment;
  rehearsal?: Rehearsal;
  edits?: TextEdit[];
  /** For all text that comes from the command or from the system. */
  mask(text: string): string;
}

export interface PreviewAnswer<Shown> {
  shown: Shown;
  /** Of the whole answer, of which `shown` may hold a part. Missing if nothing could be asked. */
  digest?: string;
  /** Replaces the guard's summary. Give one only if the preview shows all that the command does. */
  summary?: string;
}
