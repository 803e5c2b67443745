import type { z } from "zod";
import type { Assessment, CheckRequest, Foreseen, Wall } from "@/lib/engine/guard";
import type { Previewable } from "@/lib/engine/shell";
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
  /** Whether it would wait for a server. The card is then shown first, and filled in afterwards. */
  isSlow?(assessment: Assessment): boolean;
  /** Undefined for a command that this kind has nothing to say about. `earlier` is what a person was last shown. */
  ask(
    request: PreviewRequest,
    earlier?: z.output<Schema>,
  ): Promise<PreviewAnswer<z.output<Schema>> | undefined>;
  /** Why the command would now go to another system, if it would. Follows "but". */
  findMove?(approved?: z.output<Schema>, now?: z.output<Schema>): string | undefined;
  /** How two answers differ, given that their digests do. Follows "but". Undefined if it now does less. */
  describeDrift(approved: z.output<Schema>, now: z.output<Schema>): string | undefined;
  /** Whether a later command does more than a grant for the approved one can be meant to cover. */
  outgrowsGrant?(approved: z.output<Schema>, now: z.output<Schema>): boolean;
}

export interface PreviewRequest {
  config: Here;
  host: Place;
  assessment: Assessment;
  rehearsal?: Rehearsal;
  edits?: TextEdit[];
  /** The command with its rules and its machine, as the guard got it. An agent's edit has none. */
  setting?(): Promise<CheckRequest>;
  /** Set where Belay runs the command itself. */
  executor?: Executor;
  /** Puts another command to the guard, on the same host and under the same rules. */
  check(command: string): Promise<Assessment>;
  /** For all text that comes from the command or from the system. */
  mask(text: string): string;
}

interface Executor {
  command: string;
  /** Where a preview may hold one file until the step runs. See held-files.ts. */
  heldFile?: string;
  /** A keyed digest, from which a secret in the text cannot be guessed. */
  sign(text: string): string;
  /** The fence in which Belay would run a command that `check` has judged. */
  wallsFor(assessment: Assessment): Promise<Wall[]>;
}

/** What is run in a command's place, so that it does just what was previewed. The card must say so. */
export interface Substitute {
  command: string;
  /** The held file, which this command alone may read. */
  file: string;
  /** Without an approval, the command runs as it was typed. */
  needsApproval: boolean;
  /** To be masked in its output. */
  secrets: string[];
}

export interface PreviewAnswer<Shown> {
  /** If it has `gaps`, those are the sentences that say why it is not the whole answer. */
  shown: Shown;
  /** Of the whole answer, of which `shown` may hold a part. Missing if nothing could be asked. */
  digest?: string;
  /** Replaces the guard's summary. Give one only if the preview shows all that the command does. */
  summary?: string;
  /** The guard judges the command again with these. */
  foreseen?: Foreseen[];
  substitute?: Substitute;
}

export function callsOfKind<Kind extends Previewable["kind"]>(
  { previewable }: Assessment,
  kind: Kind,
): Previewable<Kind>[] {
  return (previewable?.calls ?? []).filter((it) => it.kind === kind) as Previewable<Kind>[];
}
