// The data of each type of event. A stored format: add types and optional fields, never rename or
// remove them. A field that ends in `Digest` names a blob. Any event may also hold `viaKey`.
import { z } from "zod";
import * as parts from "./event-parts";
import * as enums from "./generated/enums";

// Every schema takes memory, so the fields share these.
const [text, number, flag, nothing] = [z.string(), z.number(), z.boolean(), z.object({})];
const [maybeText, maybeNumber, texts] = [text.optional(), number.optional(), z.array(text)];
const [textOrNull, numberOrNull] = [text.nullable(), number.nullable()];
const role = z.enum(enums.Role);
const severity = z.enum(enums.Severity);

const ofHost = z.object({ hostId: number });
const ofVersion = ofHost.extend({ versionId: number });
const ofApproval = z.object({ approvalId: number });
const ofYes = ofApproval.extend(parts.passedOver.shape);
const score = z.object({ model: text, right: number, total: number, passed: flag });
const ofIncident = z.object({ incidentId: number });
/** `names` holds the first few. */
const ofAlerts = ofIncident.extend({ count: number, names: texts });

export const EVENT_SCHEMAS = {
  "run.started": z.object({
    title: text,
    incidentId: maybeNumber,
    sentBy: text.optional(),
    followsId: maybeNumber,
  }),
  /** The same task held other goals, which became these runs. */
  "run.split": z.object({ others: z.array(number) }),
  "run.cancel_asked": nothing,
  "run.ended": z.object({ status: z.enum(enums.RunStatus), outcome: text }),

  "rules.loaded": z.object({
    file: text,
    version: text,
    textDigest: text,
    sections: number,
    constraints: number,
    durationMs: number,
    /** Why these rules stood in for those on disk. */
    problem: maybeText,
    /** Why each skipped source was. */
    skipped: texts.optional(),
  }),
  "prompt.packed": z.object({
    layoutDigest: text,
    sent: number,
    leftOut: number,
    durationMs: number,
    chosen: parts.rulesChosenSchema.optional(),
  }),
  "prompt.truncated": z.object({ message: text, sectionIds: texts }),
  /** Not even the critical rules fit, so nothing was sent. `sections` are their titles. */
  "prompt.refused": z.object({ model: text, window: number, sections: texts }),
  "model.started": z.object({ model: text, promptDigest: text, countedTokens: number }),
  "model.answered": z.object({
    replyDigest: text,
    thinkingDigest: textOrNull,
    promptTokens: numberOrNull,
    completionTokens: numberOrNull,
  }),
  "model.failed": z.object({ error: text }),
  "plan.refused": z.object({ problem: text }),
  "plan.reported": z.object({ report: text }),

  "context.measured": parts.fillSchema,
  "context.signalled": parts.signalSchema,
  "context.extracted": z.object({
    extractDigest: maybeText,
    problem: maybeText,
    durationMs: number,
  }),
  /** A planned change was put off for a look at these paths. */
  "context.checked": z.object({ paths: texts, source: parts.textOrigin }),
  /** `after` is the position of the last command before it. */
  "context.refreshed": z.object({ after: number, discarded: z.array(parts.textOrigin) }),
  "context.held": nothing,

  "step.proposed": z.object({ command: text, reason: textOrNull, citedRules: texts }),
  "step.resubmitted": z.object({ fromRunId: number, fromStepId: number, edited: flag }),
  "guard.checked": z.object({
    verdict: z.enum(enums.Verdict),
    risk: number,
    summary: text,
    assessmentDigest: text,
    /** Whether this was the check just before execution. */
    last: flag,
    durationMs: number,
  }),
  "retry.noticed": parts.retrySchema,

  /** An escalation to a person. */
  "approval.requested": ofApproval.extend({
    trigger: z.enum(["mode", "guard", "retry", "changed", "resubmitted", "context"]),
    why: text,
  }),
  /** One person's yes. With `solo`, they started the run. */
  "approval.voted": ofYes.extend({
    solo: flag,
    keepCopy: flag,
    missing: number,
    comment: maybeText,
  }),
  "approval.glass_broken": ofYes.extend({ reason: text, quorum: number }),
  "approval.decided": ofApproval.extend({
    approved: flag,
    reason: textOrNull,
    /** The names of those whose yes no longer counted by then. */
    uncounted: texts.optional(),
  }),
  /** A later step of a plan is covered by the yes to the step before it. */
  "approval.inherited": ofApproval.extend({ fromApprovalId: number }),
  "approval.expired": ofApproval,
  /** The rules changed, but not what the guard finds, so the request stands. */
  "approval.rechecked": ofApproval.extend({ ruleVersion: text }),
  "approval.voided": ofApproval.extend({ why: text }),

  /** An escalation to tier 3. */
  "review.called": ofApproval.extend(parts.triggerSchema.shape),
  "opinion.given": ofApproval.extend({
    tier: number,
    status: z.enum(enums.OpinionStatus),
    model: maybeText,
    /** Its reason, or why it gave none. */
    said: text,
    late: flag,
    durationMs: number,
    promptDigest: maybeText,
    replyDigest: maybeText,
    promptTokens: maybeNumber,
    completionTokens: maybeNumber,
  }),
  "verifier.tested": score,
  "planner.tested": score,

  "attention.started": ofHost.extend({ measurementId: number, kind: text, calls: number }),
  "attention.cancelled": ofHost.extend({ measurementId: number }),
  "attention.regressed": ofHost.extend({ measurementId: number, sections: texts }),
  "attention.probe_changed": ofHost.extend({ isAdded: flag, breaking: text, twin: text }),

  "execution.started": z.object({ command: text, cwd: text, approvalId: numberOrNull }),
  "execution.ended": parts.stepResultSchema,
  "execution.lost": nothing,
  /** Another agent was told that it may run its command. */
  "execution.released": z.object({
    client: text,
    machine: text,
    cwd: text,
    approvalId: numberOrNull,
  }),
  /** A hook let an agent go on with no server and no approval, as the person at the keyboard said to. */
  "agent.glass_broken": z.object({ user: text, machine: text, reason: text }),
  /** What came of a call, as its agent tells it. */
  "agent.reported": z.object({ failed: flag, exitCode: numberOrNull, outputDigest: text }),
  "grant.given": z.object({ grantId: number, covers: text, until: text }),
  "grant.used": z.object({ grantId: number, covers: text }),
  "grant.revoked": z.object({ grantId: number, covers: text }),
  "execution.settled": z.object({ succeeded: flag, note: text }),

  "rule.waived": z.object({ file: maybeText, line: number, statement: text, reason: text }),
  "undo.kept": z.object({ files: number, bytes: number }),
  "undo.restored": z.object({
    restored: number,
    skipped: number,
    setAside: parts.somePaths.optional(),
    sockets: parts.somePaths.optional(),
  }),
  "undo.discarded": nothing,

  "rules.version_recorded": ofVersion.extend({
    status: z.enum(enums.VersionStatus),
    origin: z.enum(enums.VersionOrigin),
  }),
  "rules.version_decided": ofVersion.extend({ accepted: flag }),
  "rules.version_withdrawn": ofVersion,
  "rules.source_skipped": ofHost.extend({ file: text, why: text }),
  "rules.fell_back": ofHost.extend({ problem: text }),
  "rules.healed": ofHost,
  "rules.saved": ofHost.extend({ file: text }),
  "rules.reverted": ofVersion,

  "incident.opened": ofIncident.extend({
    title: text,
    severity,
    origin: z.enum(enums.IncidentOrigin),
  }),
  /** The same trouble came again while it was open. */
  "incident.recurred": ofIncident.extend({ title: text }),
  "incident.acknowledged": ofIncident,
  "incident.resolved": ofIncident,
  "incident.reopened": ofIncident,
  /** Alerts were taken as ended, as they had not been sent for so many hours. */
  "incident.alerts_quiet": ofIncident.extend({ count: number, hours: number }),
  /** A webhook's group held so many alerts more than were stored. */
  "incident.alerts_left_out": ofIncident.extend({ count: number }),
  /** Holds what changed. The owner and the host are given by name. */
  "incident.changed": ofIncident.extend({
    severity: severity.optional(),
    owner: text.nullish(),
    host: text.nullish(),
    query: text.nullish(),
  }),
  "incident.session_changed": ofIncident.extend({ sessionId: number, isAttached: flag }),
  "incident.noted": ofIncident.extend({ note: text }),
  "incident.task_skipped": ofIncident.extend({ why: text }),
  "alert.fired": ofAlerts,
  "alert.resolved": ofAlerts,
  "analysis.asked": ofIncident.extend({ analysisId: number }),
  "analysis.ended": ofIncident.extend({
    analysisId: number,
    status: z.enum(["completed", "refused", "timed_out", "failed"]),
    /** The first claim, or why there is none. */
    said: text,
  }),

  "emergency.acknowledged": z.object({ emergencyId: number, summary: text }),
  "model.went_down": z.object({ problem: text }),
  "model.came_back": nothing,
  "data.restored": z.object({ backedUpAt: text }),
  "data.pruned": z.object({ days: number, texts: number }),
  "data.disk_filled": z.object({ freeBytes: number, reserveBytes: number }),

  /** The service accounts that a RuleSet now governs. */
  "cluster.governed": ofHost.extend({ accounts: z.array(text) }),
  "host.saved": ofHost.extend({
    name: text,
    mode: z.enum(enums.HostMode),
    cwd: text,
    rulesFile: text,
    approversWaive: flag,
    maySudo: flag.optional(),
    address: maybeText,
    fingerprint: maybeText,
    group: maybeText,
    kubeContext: maybeText,
  }),
  "host.approvals_changed": ofHost.extend({
    quorum: number,
    highRiskQuorum: number,
    soloMode: flag,
    /** Empty where every approver may. */
    approverIds: texts,
  }),
  "host.reset": ofHost,
  "host.renamed": ofHost.extend({ from: text, to: text }),
  "host.names_forgotten": ofHost.extend({ names: texts }),
  "host.retired": ofHost,
  "host.restored": ofHost,
  /** Follows the events of its changes. `sha256` is that of the file's text. */
  "settings.applied": z.object({ file: text, sha256: text, changes: number }),

  "budget.changed": z.object({ before: parts.budgetSchema, after: parts.budgetSchema }),
  /** Null stands for no price. */
  "budget.price_changed": z.object({
    provider: z.enum(enums.Provider),
    model: text,
    before: parts.priceSchema.nullable(),
    after: parts.priceSchema.nullable(),
  }),
  /** Amounts are in nano-dollars, here and in the next. */
  "budget.charge_corrected": z.object({
    callId: number,
    model: text,
    before: number,
    after: number,
    reason: text,
  }),
  "budget.warned": z.object({
    cap: z.enum(["review", "overall"]),
    month: text,
    limit: number,
    spent: number,
  }),

  /** Holds the settings that were saved, by name. */
  "settings.changed": z.record(text, z.union([numberOrNull, flag, text])),
  /** Holds what changed: `planner`, `verify`, `review` or `triggers`. */
  "settings.tiers_changed": z.looseObject({ hasNewKey: flag }),
  "settings.gateway_changed": z.object({ onOverflow: text, widestWindow: number }),
  "settings.alert_rule_added": ofHost.extend({ ruleId: number, matchers: text, task: text }),
  "settings.alert_rule_removed": z.object({ ruleId: number, matchers: text }),
  "settings.prometheus_changed": z.object({ address: textOrNull }),
  "settings.group_saved": z.object({
    name: text,
    quorum: number,
    members: z.array(text),
    channel: textOrNull,
    ssoGroup: maybeText,
  }),
  "settings.group_removed": z.object({ name: text }),
  "pause.changed": z.object({ paused: flag }),
  "channel.added": z.object({ channelId: number, name: text, kind: z.enum(enums.ChannelKind) }),
  "channel.changed": z.object({ channelId: number, name: text, kind: z.enum(enums.ChannelKind) }),
  "channel.removed": z.object({ channelId: number, name: text }),
  "model.install_accepted": nothing,
  "link.created": z.object({ kind: text, email: textOrNull, role }),
  "link.revoked": z.object({ email: text }),
  "key.created": z.object({
    keyId: number,
    name: text,
    role: z.enum(enums.KeyRole),
    userId: maybeText,
    until: maybeText,
    hosts: texts.optional(),
  }),
  "key.revoked": z.object({ keyId: number, name: text }),
  "user.joined": z.object({ role }),
  "user.password_reset": nothing,
  /** Through the provider. The role is null for someone who was refused, as no group gives them one. */
  "user.signed_on": z.object({ role: role.nullable(), approverGroups: texts }),
  /** By a link from the server's command line. */
  "user.let_in": z.object({ becomesAdmin: flag }),
  "user.passkey_added": z.object({ name: text }),
  "user.passkeys_removed": z.object({ userId: text, names: texts }),
  "user.changed": z.object({ userId: text, role, disabled: flag }),
};

export type EventType = keyof typeof EVENT_SCHEMAS;
export type EventData = { [Type in EventType]: z.output<(typeof EVENT_SCHEMAS)[Type]> };
export type EventBody = { [Type in EventType]: { type: Type; data: EventData[Type] } }[EventType];
