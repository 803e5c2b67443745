import { z } from "zod";
import { assessmentSchema, reasonSchema } from "@/lib/engine/guard";
import { getJson, retrySchema, type Tx } from "@/lib/platform/db";
import { storedPreviews } from "@/lib/policy/previews";

export const quotedReason = reasonSchema.partial({ code: true }).extend({
  /** The cited line as it stood. */
  quote: z.string().optional(),
  /** The pending version that the cited line is in, if it is not in the one in force. */
  versionId: z.int().optional(),
});

const undoOffer = z.object({
  files: z.int(),
  bytes: z.number(),
  /** False when the data folder's disk cannot spare the room, or a file cannot be read. */
  fits: z.boolean(),
  isDefault: z.boolean(),
  /** The command may lose more than the guard can list. */
  isPartial: z.boolean(),
  barrier: z.enum(["unreadable", "unwritable", "foreign"]).optional(),
  /** An approver asked for a copy on an earlier request for this command, which was voided. */
  wasAsked: z.boolean().optional(),
});

const fenceNote = z
  .object({
    isOn: z.boolean().describe("Whether the kernel keeps it from what the rules protect."),
    notes: z.array(z.string()).describe("Why not, or what the fence will not hold."),
  })
  .describe("For a command that Belay runs itself.");

const ofOneCommand = assessmentSchema.extend({
  /** Those from release 0.1.0, and from its hooks, have no code. */
  reasons: z.array(quotedReason),
  affectedCount: z.int().nonnegative(),
  /** When the youngest of all the files was last modified. Missing if a hook sent only some. */
  youngestMs: z.number().optional(),
  retry: retrySchema.optional(),
  fence: fenceNote.optional(),
  /** What an agent's hook did with it, where the hook decided by itself. */
  hookDecision: z.enum(["passed", "fenced", "denied", "asked", "refused", "glass"]).optional(),
  // The rest is looked into only for a command that a person is asked about.
  undo: undoOffer.optional(),
  heldOpen: z.array(z.string()).optional(),
  /** A digest of the contexts, branch, profiles and workspace, where an approval is bound to them. */
  surroundings: z.string().optional(),
  ...storedPreviews.shape,
});

const laterStep = z.object({
  command: z.string(),
  expects: z.string().optional(),
  isCheck: z.boolean().optional(),
  assessment: ofOneCommand,
  /** What its own approval will be bound to. */
  binding: z.string(),
  affectedDigest: z.string(),
});

/** An assessment as it is stored and shown: masked, and with only the largest of its files. */
export const storedAssessment = ofOneCommand.extend({
  /** The rest of its plan, which the same yes covers. */
  laterSteps: z.array(laterStep).optional(),
});

export type LaterStep = z.output<typeof laterStep>;
export type StoredAssessment = z.output<typeof storedAssessment>;
export type FenceNote = z.output<typeof fenceNote>;
export type UndoOffer = z.output<typeof undoOffer>;

export function readAssessment(db: Tx, digest: string): Promise<StoredAssessment> {
  return getJson(db, digest, storedAssessment);
}
