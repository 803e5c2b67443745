import type { AffectedFile, Assessment, Reason } from "@/lib/engine/guard";
import { lineAt, type RuleSet } from "@/lib/engine/rules";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import type { Retry } from "@/lib/platform/db";
import type { TouchedObject } from "@/lib/platform/machines";
import type { VersionedRules } from "@/lib/policy/rulebook";

const FILES_SHOWN = 200;

/** What dry runs on a Kubernetes cluster showed. */
export interface ClusterPreview {
  /** These two are missing where the host pins no context, and nothing was tried. */
  context?: string;
  /** Of all the objects and their ids, and of whether there are gaps. */
  digest?: string;
  /** The first ones, gravest change first. */
  objects: Omit<TouchedObject, "uid">[];
  count: number;
  /** Why there may be more objects. */
  gaps: string[];
  /** What no dry run shows. */
  notes: string[];
}

export interface UndoOffer {
  files: number;
  bytes: number;
  /** False when the data folder's disk cannot spare the room, or a file cannot be read. */
  fits: boolean;
  isDefault: boolean;
  /** The command may lose more than the guard can list. */
  isPartial: boolean;
  barrier?: "unreadable" | "unwritable" | "foreign";
  /** An approver asked for a copy on an earlier request for this command, which was voided. */
  wasAsked?: boolean;
}

/** An assessment as it is stored and shown: masked, with its cited lines quoted. */
export interface StoredAssessment extends Omit<
  Assessment,
  "reasons" | "structure" | "targets" | "changeKinds" | "cluster"
> {
  reasons: (Reason & {
    quote?: string;
    /** The pending version that the cited line is in, if it is not in the one in force. */
    versionId?: number;
  })[];
  /** The largest ones. */
  affected: AffectedFile[];
  affectedCount: number;
  /** When the youngest of them all was last modified. Older records lack it. */
  youngestMs?: number;
  retry?: Retry;
  /** These three are looked into only for a command that a person is asked about. */
  undo?: UndoOffer;
  heldOpen?: string[];
  cluster?: ClusterPreview;
  /** A digest of the contexts, branch, profiles and workspace, where an approval is bound to them. */
  surroundings?: string;
}

/** An assessment with its cited lines quoted, and not yet masked. */
type Quoted = Omit<Assessment, "reasons"> & Pick<StoredAssessment, "reasons">;

export function toStored(
  assessment: Assessment,
  rules: RuleSet & Pick<VersionedRules, "waiting">,
  secrets: string[],
): StoredAssessment {
  return maskAssessment(quoteRules(assessment, rules), secrets);
}

export function quoteRules(
  assessment: Assessment,
  { waiting, ...rules }: RuleSet & Pick<VersionedRules, "waiting">,
): Quoted {
  const cited = { ...rules, documents: [...rules.documents, ...(waiting?.documents ?? [])] };
  const reasons = assessment.reasons.map((reason) => ({
    ...reason,
    quote: reason.line === undefined ? undefined : (lineAt(cited, reason)?.trim() ?? ""),
    versionId: waiting?.documents.some(({ file }) => file === reason.file)
      ? waiting.versionId
      : undefined,
  }));
  return { ...assessment, reasons };
}

export function maskAssessment(
  { structure, targets, changeKinds, cluster, ...assessment }: Quoted,
  secrets: string[],
): StoredAssessment {
  const mask = (text: string): string => maskText(text, secrets);
  return {
    ...assessment,
    summary: mask(assessment.summary),
    suggestion: assessment.suggestion && maskCommand(assessment.suggestion).masked,
    factors: assessment.factors.map((factor) => ({ ...factor, name: mask(factor.name) })),
    reasons: assessment.reasons.map((reason) => ({
      ...reason,
      message: mask(reason.message),
      quote: reason.quote && mask(reason.quote),
    })),
    affected: assessment.affected
      .toSorted((a, b) => b.bytes - a.bytes)
      .slice(0, FILES_SHOWN)
      .map((file) => ({ ...file, path: mask(file.path) })),
    affectedCount: assessment.affected.length,
    youngestMs: assessment.affected.reduce((latest, it) => Math.max(latest, it.modifiedMs), 0),
  };
}
