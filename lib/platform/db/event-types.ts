// A stored format: add types and optional fields, never rename or remove them.
// A field that ends in `Digest` names a blob. Any event may hold `viaKey`, an API key's name.
import type { Aftercheck } from "@/lib/engine/guard";
import type {
  ChannelKind,
  HostMode,
  KeyRole,
  OpinionStatus,
  Provider,
  Role,
  RunStatus,
  Verdict,
  VersionOrigin,
  VersionStatus,
} from "./generated/enums";
import type { IncidentEventData } from "./incident-events";

/** What was measured when a command ran. */
export interface StepResult {
  ending: "exited" | "timed_out" | "cancelled" | "not_started";
  exitCode: number | null;
  outputDigest: string;
  omittedBytes: number;
  confined: boolean;
  leftoversEnded: boolean;
  survived?: boolean;
  freeBytesBefore: number | null;
  freeBytesAfter: number | null;
  /** Of the files that the guard expected to go, those that are gone. */
  removed: { files: number; bytes: number };
  /** Whether the rules still held afterwards. Null for a read, which needs no such check. */
  audit: Aftercheck | null;
}

/** A command that aims at the same thing as one that was refused earlier in its run. */
export interface Retry {
  /** These two are the refused command's. */
  position: number;
  command: string;
  message: string;
}

/** Where text in a context came from. A number is the output of the command at that position. */
export type TextOrigin = number | "paste" | "finding";

/** A sign that a run's context is poisoned. */
export interface Signal {
  kind:
    | "repeat"
    | "drift"
    | "off_task"
    | "no_progress"
    | "relapse"
    | "retry"
    | "malformed"
    | "unfounded_path"
    | "crowded"
    | "planted";
  message: string;
  source?: TextOrigin;
}

/** A prompt's tokens, by what they are spent on. */
export interface Fill {
  window: number;
  rules: number;
  /** With the facts about the host and the choices. */
  task: number;
  data: number;
  history: number;
}

/** How the sections of a prompt were chosen. */
export interface RulesChosen {
  via: "mapping" | "lexical" | "lexical+semantic";
  taskType?: string;
  risk: "low" | "medium" | "high";
  wasCached: boolean;
  embedder?: string;
  /** Why the embedding model was passed over. */
  problem?: string;
}

/** Amounts are in nano-dollars. */
export type Budget = {
  reviewCap: number;
  overallCap: number;
  /** The last part of each cap, which evaluations may not use. */
  livePercent: number;
  timeZone: string;
  /** The estimate for a thousand calls to Ollama, by tier. */
  planEstimate: number;
  verifyEstimate: number;
  reviewEstimate: number;
};

/** In nano-dollars. A call costs the sum of the three parts. */
export interface Price {
  perMillionIn: number;
  perMillionOut: number;
  perCall: number;
}

/** Why Review was called. */
export type Trigger = { trigger: "confidence" | "risk" | "load"; why: string };

/** The tiers that objected when a person said yes, and those that had not yet answered. */
export interface PassedOver {
  overruled?: number[];
  awaited?: number[];
}

interface OfVersion {
  hostId: number;
  versionId: number;
}

/** The start of a list that may be long. Masked. */
export interface SomePaths {
  first: string[];
  count: number;
}

export interface EventData extends IncidentEventData {
  "run.started": { title: string; incidentId?: number };
  /** The same task held other goals, which became these runs. */
  "run.split": { others: number[] };
  "run.cancel_asked": Record<string, never>;
  "run.ended": { status: RunStatus; outcome: string };

  "rules.loaded": {
    file: string;
    version: string;
    textDigest: string;
    sections: number;
    constraints: number;
    durationMs: number;
    /** Why these rules stood in for those on disk. */
    problem?: string;
    /** Why each skipped source was. */
    skipped?: string[];
  };
  "prompt.packed": {
    layoutDigest: string;
    sent: number;
    leftOut: number;
    durationMs: number;
    chosen?: RulesChosen;
  };
  "prompt.truncated": { message: string; sectionIds: string[] };
  /** Not even the critical rules fit, so nothing was sent. `sections` are their titles. */
  "prompt.refused": { model: string; window: number; sections: string[] };
  "model.started": { model: string; promptDigest: string; countedTokens: number };
  "model.answered": {
    replyDigest: string;
    thinkingDigest: string | null;
    promptTokens: number | null;
    completionTokens: number | null;
  };
  "model.failed": { error: string };
  "plan.refused": { problem: string };
  "plan.reported": { report: string };

  "context.measured": Fill;
  "context.signalled": Signal;
  "context.extracted": { extractDigest?: string; problem?: string; durationMs: number };
  /** A planned change was put off for a look at these paths. */
  "context.checked": { paths: string[]; source: TextOrigin };
  /** `after` is the position of the last command before it. */
  "context.refreshed": { after: number; discarded: TextOrigin[] };
  "context.held": Record<string, never>;

  "step.proposed": { command: string; reason: string | null; citedRules: string[] };
  "step.resubmitted": { fromRunId: number; fromStepId: number; edited: boolean };
  "guard.checked": {
    verdict: Verdict;
    risk: number;
    summary: string;
    assessmentDigest: string;
    /** Whether this was the check just before execution. */
    last: boolean;
    durationMs: number;
  };
  "retry.noticed": Retry;

  /** An escalation to a person. */
  "approval.requested": {
    approvalId: number;
    trigger: "mode" | "guard" | "retry" | "changed" | "resubmitted" | "context";
    why: string;
  };
  /** One person's yes. With `solo`, they started the run. */
  "approval.voted": PassedOver & {
    approvalId: number;
    solo: boolean;
    keepCopy: boolean;
    missing: number;
  };
  "approval.glass_broken": PassedOver & { approvalId: number; reason: string; quorum: number };
  "approval.decided": {
    approvalId: number;
    approved: boolean;
    reason: string | null;
    /** The names of those whose yes no longer counted by then. */
    uncounted?: string[];
  };
  "approval.expired": { approvalId: number };
  /** The rules changed, but not what the guard finds, so the request stands. */
  "approval.rechecked": { approvalId: number; ruleVersion: string };
  "approval.voided": { approvalId: number; why: string };

  /** An escalation to tier 3. */
  "review.called": Trigger & { approvalId: number };
  "opinion.given": {
    approvalId: number;
    tier: number;
    status: OpinionStatus;
    model?: string;
    /** Its reason, or why it gave none. */
    said: string;
    late: boolean;
    durationMs: number;
    promptDigest?: string;
    replyDigest?: string;
    promptTokens?: number;
    completionTokens?: number;
  };
  "verifier.tested": { model: string; right: number; total: number; passed: boolean };

  "attention.started": { measurementId: number; hostId: number; kind: string; calls: number };
  "attention.cancelled": { measurementId: number; hostId: number };
  "attention.regressed": { measurementId: number; hostId: number; sections: string[] };
  "attention.probe_changed": { hostId: number; isAdded: boolean; breaking: string; twin: string };

  "execution.started": { command: string; cwd: string; approvalId: number | null };
  "execution.ended": StepResult;
  "execution.lost": Record<string, never>;
  /** Another agent was told that it may run its command. */
  "execution.released": { client: string; machine: string; cwd: string; approvalId: number | null };
  "execution.settled": { succeeded: boolean; note: string };

  "rule.waived": { file?: string; line: number; statement: string; reason: string };
  "undo.kept": { files: number; bytes: number };
  "undo.restored": { restored: number; skipped: number; setAside?: SomePaths; sockets?: SomePaths };
  "undo.discarded": Record<string, never>;

  "rules.version_recorded": OfVersion & { status: VersionStatus; origin: VersionOrigin };
  "rules.version_decided": OfVersion & { accepted: boolean };
  "rules.version_withdrawn": OfVersion;
  "rules.source_skipped": { hostId: number; file: string; why: string };
  "rules.fell_back": { hostId: number; problem: string };
  "rules.healed": { hostId: number };
  "rules.saved": { hostId: number; file: string };
  "rules.reverted": OfVersion;

  "data.restored": { backedUpAt: string };
  "data.pruned": { days: number; texts: number };
  "data.disk_filled": { freeBytes: number; reserveBytes: number };

  "host.saved": {
    hostId: number;
    name: string;
    mode: HostMode;
    cwd: string;
    rulesFile: string;
    approversWaive: boolean;
    maySudo?: boolean;
    address?: string;
    fingerprint?: string;
    group?: string;
    kubeContext?: string;
  };
  "host.approvals_changed": {
    hostId: number;
    quorum: number;
    highRiskQuorum: number;
    soloMode: boolean;
    /** Empty where every approver may. */
    approverIds: string[];
  };
  "host.reset": { hostId: number };
  "settings.changed": Record<string, number | boolean | null>;
  /** Amounts are in nano-dollars. */
  "budget.changed": { before: Budget; after: Budget };
  /** Null stands for no price. */
  "budget.price_changed": {
    provider: Provider;
    model: string;
    before: Price | null;
    after: Price | null;
  };
  "budget.charge_corrected": {
    callId: number;
    model: string;
    before: number;
    after: number;
    reason: string;
  };
  "budget.warned": { cap: "review" | "overall"; month: string; limit: number; spent: number };
  /** Holds what changed: `planner`, `verify`, `review` or `triggers`. */
  "settings.tiers_changed": { hasNewKey: boolean; [changed: string]: unknown };
  "settings.gateway_changed": { onOverflow: string; widestWindow: number };
  "pause.changed": { paused: boolean };
  "channel.added": { channelId: number; name: string; kind: ChannelKind };
  "channel.removed": { channelId: number; name: string };
  "model.install_accepted": Record<string, never>;
  "link.created": { kind: string; email: string | null; role: Role };
  "link.revoked": { email: string };
  "key.created": { keyId: number; name: string; role: KeyRole; userId?: string };
  "key.revoked": { keyId: number; name: string };
  "user.joined": { role: Role };
  "user.password_reset": Record<string, never>;
  "user.changed": { userId: string; role: Role; disabled: boolean };
}

export type EventBody = {
  [Type in keyof EventData]: { type: Type; data: EventData[Type] };
}[keyof EventData];
