import type { Constraint } from "@/lib/engine/rules";
import type { Change, ClusterChange, Move, Target } from "@/lib/engine/shell";

export type Verdict = "allow" | "ask" | "deny";

/** From here up, data may be lost, a system may go down or people may be locked out. */
export const HIGH_RISK = 50;

export interface Policy {
  constraints: Constraint[];
  /** No command may change these. */
  ruleFiles: string[];
  /** Belay's data folder, which no command may read or change, apart from what is in `fence`. */
  dataDir?: string;
  /** Denies network use, and any change that is not proven to stay inside this folder. */
  fence?: string;
  /** False denies running anything as another user. Left out, there is no objection. */
  sudo?: boolean;
  /** The kubeconfig context that commands run in. Denies choosing another. */
  kubeContext?: string;
}

export interface Reason {
  message: string;
  file?: string;
  line?: number;
}

export interface RiskFactor {
  name: string;
  points: number;
}

/** A file or link that exists now, by its real path. */
export interface AffectedFile {
  path: string;
  change: "delete" | "move" | "write" | "permissions";
  bytes: number;
  modifiedMs: number;
  inode?: number;
}

/** What the guard found. Plain data, safe to store as JSON. */
export interface Assessment {
  verdict: Verdict;
  /** 0 to 100: the sum of `factors`. */
  risk: number;
  factors: RiskFactor[];
  labels: string[];
  /** The effect in plain words, such as "Deletes 5 of 6 files in var/backups/db, 400 MB". */
  summary: string;
  /** Why the verdict is what it is, weightiest first. */
  reasons: Reason[];
  /** With a denial: the nearest command that the guard would not deny. It never does more. */
  suggestion?: string;
  affected: AffectedFile[];
  /** What undo needs beyond `affected`: the folders that change, and the renames. Not masked. */
  structure?: { folders: string[]; moves: Move[] };
  /** The named resources that it changes. */
  targets?: Target[];
  /** What it does to files and folders, which `affected` leaves out for a folder. */
  changeKinds?: Change[];
  /** Its calls that may change a cluster, and whether they are all that it does. Not masked. */
  cluster?: { changes: ClusterChange[]; isAll: boolean };
  /** Whether `affected` is complete. */
  exact: boolean;
  /** Whether every effect is a harmless read, and no rule objects to it. */
  readOnly: boolean;
  /** A digest of what the command depends on besides its text, such as the scripts it runs. */
  inputsDigest: string;
}
