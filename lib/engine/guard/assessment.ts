// What the guard answers. The forms that are stored, sent by hooks and served by the API all derive
// from this one, so only add to it.
import { z } from "zod";
import type {
  Change,
  ClusterChange,
  Invocation,
  Move,
  Previewable,
  Target,
} from "@/lib/engine/shell";

const reasonCode = z.enum([
  "breaks_rule",
  "may_break_rule",
  "rule_asks_person",
  "needs_preview",
  "permitted",
  "not_permitted",
  "in_workspace",
  "needs_fence",
  "ruin",
  "own_files",
  "outside_fence",
  "host_forbids",
  "reads_secret",
  "may_leak",
  "odd_character",
  "unknown_effect",
  "not_checked",
  "other_shell",
]);

export const reasonSchema = z.object({
  code: reasonCode.describe("What kind of reason it is. The message's wording may change."),
  message: z.string(),
  /** The line of a rule file that it rests on. */
  file: z.string().optional(),
  line: z.int().optional(),
});

/** A file or link that exists now, by its real path. */
export const affectedFileSchema = z.object({
  path: z.string(),
  change: z.enum(["delete", "move", "write", "permissions"]),
  bytes: z.number().nonnegative(),
  modifiedMs: z.number(),
  inode: z.number().nonnegative().optional(),
});

export const assessmentSchema = z.object({
  verdict: z.enum(["allow", "ask", "deny"]),
  risk: z.int().min(0).max(100).describe("From 0 to 100. High from 50."),
  /** They add up to the risk. */
  factors: z.array(z.object({ name: z.string(), points: z.int() })),
  labels: z.array(z.string()),
  /** The effect in plain words, such as "Deletes 5 of 6 files in var/backups/db, 400 MB". */
  summary: z.string(),
  /** Why the verdict is what it is, weightiest first. */
  reasons: z.array(reasonSchema),
  /** With a denial: the nearest command that the guard would not deny. It never does more. */
  suggestion: z.string().optional(),
  affected: z.array(affectedFileSchema),
  exact: z.boolean().describe("Whether the guard could list every file."),
  rehearsed: z.literal(true).optional().describe("It was run on a throwaway copy of the disk."),
  /** Whether every effect is a harmless read, and no rule objects to it. */
  readOnly: z.boolean(),
  /** A digest of what the command depends on besides its text, such as the scripts it runs. */
  inputsDigest: z.string(),
  deciders: z
    .array(z.string())
    .optional()
    .describe("With `ask`: `keyboard`, `approvers`, or groups. Left out, the approvers decide."),
  /** With `ask`: the environment, context or server that it acts on, if not its own machine. */
  target: z.string().optional(),
  /** With `ask`: all that it does and where, which a grant can cover. Left out if any is unknown. */
  deeds: z.array(z.string()).optional(),
  /** With `ask`: what an environment demands of whoever approves it, if it is of high risk. */
  proof: z.enum(["sign-in", "passkey"]).optional(),
  /** For a change that may go on record. `isProduction` is left out where nothing tells. */
  whereabouts: z
    .object({ environments: z.array(z.string()), isProduction: z.boolean().optional() })
    .optional(),
});

const citations = z.array(reasonSchema.omit({ code: true }));

/** Whether the rules still held after a command had run. */
export const aftercheckSchema = z.object({
  breaches: citations,
  /** False if some files could not be looked at, so that no breach is not a pass. */
  complete: z.boolean(),
  /** Protected files that were written or created, perhaps by their own service. */
  changed: citations,
  /** How many statements could be measured at all. */
  measured: z.number(),
});

export type Aftercheck = z.output<typeof aftercheckSchema>;
export type Reason = z.output<typeof reasonSchema>;
export type AffectedFile = z.output<typeof affectedFileSchema>;
export type Verdict = Assessment["verdict"];

/** The fields that are added here are not masked, so they are never stored. */
export interface Assessment extends z.output<typeof assessmentSchema> {
  /** The programs that it starts. */
  calls?: Invocation[];
  /** The programs whose effect on this machine Belay cannot tell. An empty name is the shell. */
  unread?: { program: string; isOnline: boolean }[];
  /** What undo needs beyond `affected`: the folders that change, and the renames. */
  structure?: { folders: string[]; moves: Move[] };
  /** The named resources that it changes. */
  targets?: Target[];
  /** What it does to files and folders, which `affected` leaves out for a folder. */
  changeKinds?: Change[];
  /** Its calls that may change a cluster, and whether they are all that it does. */
  cluster?: { changes: ClusterChange[]; isAll: boolean; environments?: string[] };
  /** Its calls that a real system can be asked about, and whether one of them is all that it does. */
  previewable?: { calls: Previewable[]; isOnlyCall: boolean; environments?: string[] };
}
