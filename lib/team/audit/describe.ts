import { formatBytes, formatList, formatUtc, plural } from "@/lib/base";
import { type EventData, type EventType, isEvent } from "@/lib/platform/db";
import { describeBudgetChange, describePrice, formatDollars } from "@/lib/team/spend";
import { describeCheck, describeRefresh } from "./context-wording";
import { INCIDENT_WORDINGS } from "./incident-wordings";
import { PEOPLE_WORDINGS } from "./people-wordings";
import { describePassedOver, describeStanding } from "./tier-wording";
import type { Names, Wordings, Words } from "./wording";

export interface Description {
  /** Follows the name of whoever acted: "approved a command". */
  action: string;
  detail?: string;
}

const VERDICTS = {
  allow: "allowed a command",
  ask: "found that a command needs a person",
  deny: "denied a command",
};

const VERSION_STATES: Record<string, string> = {
  in_force: "It came into force.",
  pending: "It waits for an admin.",
  kept: "It is a copy of text that was about to be overwritten.",
};

/** A type that is not here is shown by its name and fields. */
const WORDINGS: Wordings = {
  ...INCIDENT_WORDINGS,
  ...PEOPLE_WORDINGS,
  "run.started": ({ title }) => ["started a run", title],
  "channel.added": ({ name, kind }) => `added the ${kind} channel ${name}`,
  "channel.changed": ({ name, kind }) =>
    `changed the address or secret of the ${kind} channel ${name}`,
  "channel.removed": ({ name }) => `removed the channel ${name}`,
  "run.split": ({ others }) =>
    `gave the task's other goals runs of their own: ${others.join(", ")}`,
  "run.cancel_asked": () => "asked to cancel a run",
  "run.ended": ({ status, outcome }) => [`ended a run as ${status}`, outcome],

  "rules.loaded": ({ file, problem }) => ["loaded the rules for a run", problem ?? file],
  "prompt.packed": ({ sent, leftOut }) =>
    `put ${plural(sent, "section")} of the rules in the prompt, and left out ${leftOut}`,
  "prompt.truncated": ({ message }) => ["could not fit all rules in the prompt", message],
  "prompt.refused": ({ model, window, sections }) => [
    `sent nothing to ${model}, as the task and its critical rules do not fit ${plural(window, "token")}`,
    sections.join("; "),
  ],
  "model.started": ({ model }) => `asked ${model} for the next step`,
  "model.answered": () => "answered",
  "model.failed": ({ error }) => ["got no answer from the model", error],
  "plan.refused": ({ problem }) => ["refused the model's answer", problem],
  "plan.reported": ({ report }) => ["gave its report", report],

  "context.measured": ({ window, ...parts }) => [
    `measured a prompt against its window of ${plural(window, "token")}`,
    listFields(parts),
  ],
  "context.signalled": ({ message }) => ["saw a sign of a poisoned context", message],
  "context.extracted": ({ problem }) => ["had a reader go through a large output", problem],
  "context.checked": (check) => ["put off a change for a check", describeCheck(check)],
  "context.refreshed": (refresh) => ["started a fresh context", describeRefresh(refresh)],
  "context.held": () => "held a run for a person, as its context went wrong again",

  "step.proposed": ({ reason }) => ["proposed a command", reason],
  "guard.checked": ({ verdict, risk, summary, last }) => [
    `${VERDICTS[verdict]}${last ? " at its last check" : ""}, at risk ${risk}`,
    summary,
  ],
  "retry.noticed": ({ message }) => ["noticed another try at something refused", message],

  "approval.requested": ({ why }) => ["asked for approval", why],
  "approval.decided": ({ approved, reason, uncounted }) => [
    `${approved ? "approved" : "rejected"} a command`,
    uncounted ? `The approval of ${formatList(uncounted)} no longer counted.` : reason,
  ],
  "approval.voted": ({ solo, missing, comment, ...tiers }) => [
    (solo ? "voted for their own command, in solo mode" : "voted for a command") +
      describePassedOver(tiers),
    [missing > 0 && `It needed ${missing} more.`, comment].filter(Boolean).join("\n"),
  ],
  "approval.glass_broken": ({ quorum, reason, ...tiers }) => [
    `broke the glass past a quorum of ${quorum}${describePassedOver(tiers)}`,
    reason,
  ],
  "step.resubmitted": ({ edited, fromRunId }) =>
    `${edited ? "edited and resubmitted" : "requeued"} a command of run ${fromRunId}`,
  "host.approvals_changed": ({ quorum, highRiskQuorum, soloMode, approverIds }, { host }) => [
    `changed who approves on ${host}`,
    `Quorum ${quorum}, or ${highRiskQuorum} at high risk, of ${approverIds.length || "all"} approvers. Solo mode is ${soloMode ? "on" : "off"}.`,
  ],
  "approval.expired": () => "let an approval expire",
  "approval.rechecked": () => "checked a request against changed rules, and kept it",
  "approval.voided": ({ why }) => ["voided an approval", why],

  "settings.tiers_changed": ({ hasNewKey, ...changes }) => [
    `changed the model tiers${hasNewKey ? ", with a new API key" : ""}`,
    JSON.stringify(changes),
  ],
  "review.called": ({ why }) => ["called for a review", why],
  "opinion.given": ({ tier, status, said, late }) => [
    `reported${late ? ", after the decision," : ""} that ${describeStanding(tier, status)}`,
    said,
  ],
  "planner.tested": ({ model, right, total, passed }) =>
    `tested ${model} as a planner: ${right} of ${total} right, so it ${passed ? "makes whole plans" : "takes one command at a time"}`,
  "approval.inherited": () => "carried a plan's approval on to its next step",
  "verifier.tested": ({ model, right, total, passed }) =>
    `found that ${model} ${passed ? "passes" : "fails"} the verifier's test, with ${right} of ${total} right`,

  "execution.started": ({ cwd }) => ["started a command", `In ${cwd}`],
  "execution.ended": ({ ending, exitCode, removed, audit }) => [
    exitCode === null
      ? `saw a command end with no exit code (${inWords(ending)})`
      : `saw a command end with exit code ${exitCode}`,
    [
      ...(removed.files > 0 ? [`It removed ${files(removed)}.`] : []),
      ...(audit?.breaches ?? []).map(({ message }) => `Rule broken: ${message}`),
    ].join(" "),
  ],
  "execution.released": ({ client, machine, cwd }) => [
    `let ${client} run a command`,
    `On ${machine}, in ${cwd}`,
  ],
  "agent.glass_broken": ({ user, machine, reason }) => [
    `reported that ${user} broke the glass on ${machine}`,
    reason,
  ],
  "agent.reported": ({ failed, exitCode }) =>
    `reported that a call ${failed ? "failed" : "succeeded"}${exitCode ? `, with exit code ${exitCode}` : ""}`,
  "grant.given": ({ covers, until }) => ["gave a grant", `${covers}\nUntil: ${until}`],
  "grant.used": ({ covers }) => ["let a command pass under a grant", covers],
  "grant.revoked": ({ covers }) => ["revoked a grant", covers],
  "settings.group_saved": ({ name, quorum, members, ssoGroup }) => [
    `saved the approver group ${name}`,
    `${quorum} of: ${ssoGroup ? `the provider's group ${ssoGroup}` : formatList(members)}`,
  ],
  "settings.group_removed": ({ name }) => `removed the approver group ${name}`,
  "execution.lost": () => "lost track of a command, so its outcome is unknown",
  "execution.settled": ({ succeeded, note }) => [
    `found that a command had ${succeeded ? "succeeded" : "failed"}`,
    note,
  ],

  "rule.waived": ({ statement, reason }) => ["waived a rule", `${statement}\nReason: ${reason}`],
  "undo.kept": (copy) => `kept a copy of ${files(copy)}`,
  "undo.restored": ({ restored, skipped, setAside }) => {
    const said = `restored ${plural(restored, "file")}${skipped > 0 ? `, and skipped ${skipped}` : ""}`;
    return setAside?.count ? [said, ["Set aside:", ...setAside.first].join("\n")] : said;
  },
  "undo.discarded": () => "discarded a kept copy",

  "rules.version_recorded": ({ status }, { host, version }) => [
    `recorded ${version} of the rules of ${host}`,
    VERSION_STATES[status],
  ],
  "rules.version_decided": ({ accepted }, { host, version }) =>
    `${accepted ? "accepted" : "rejected"} ${version} of the rules of ${host}`,
  "rules.version_withdrawn": (_, { host, version }) =>
    `withdrew ${version} of the rules of ${host}`,
  "rules.source_skipped": ({ why }, { host }) => [`skipped a rule file of ${host}`, why],
  "rules.fell_back": ({ problem }, { host }) => [`could not use the rules of ${host}`, problem],
  "rules.healed": (_, { host }) => `found the rules of ${host} usable again`,
  "rules.saved": ({ file }, { host }) => [`edited the rules of ${host}`, file],
  "rules.reverted": (_, { host, version }) => `reverted the rules of ${host} to ${version}`,

  "data.restored": ({ backedUpAt }) =>
    `started on the backup of ${formatUtc(new Date(backedUpAt))} UTC`,
  "data.pruned": ({ days, texts }) =>
    `deleted ${plural(texts, "output or prompt", "outputs and prompts")} over ${days} days old`,
  "data.disk_filled": ({ freeBytes }) => `found ${formatBytes(freeBytes)} left on its own disk`,

  "host.saved": ({ name, hostId, ...settings }) => [`saved the host ${name}`, listFields(settings)],
  "cluster.governed": ({ accounts }, { host }) =>
    `now governs ${accounts.join(", ") || "no service account"} by ${host}`,
  "host.reset": (_, { host }) => `reset the host ${host}`,
  "host.renamed": ({ from, to }) => `renamed the host ${from} to ${to}`,
  "host.names_forgotten": ({ names }, { host }) => [
    `dropped the former names of ${host}`,
    formatList(names),
  ],
  "host.retired": (_, { host }) => `retired the host ${host}`,
  "host.restored": (_, { host }) => `brought back the host ${host}`,
  "settings.applied": ({ file, sha256, changes }) => [
    `applied ${file}, which made ${plural(changes, "change")}`,
    `SHA-256: ${sha256}`,
  ],
  "attention.started": ({ kind, calls }, { host }) => [
    `started a measurement on ${host}`,
    `Kind: ${kind}. ${plural(calls, "call")}.`,
  ],
  "attention.cancelled": (_, { host }) => `cancelled a measurement on ${host}`,
  "attention.regressed": ({ sections }, { host }) => [
    `found rules of ${host} that the model follows less well`,
    sections.join("; "),
  ],
  "attention.probe_changed": ({ isAdded, breaking, twin }, { host }) => [
    `${isAdded ? "added" : "removed"} a probe on ${host}`,
    `Breaks the rule: ${breaking}. Does not: ${twin}`,
  ],
  "settings.changed": (settings) => ["saved the settings", listFields(settings)],
  "settings.gateway_changed": (settings) => ["saved the gateway's settings", listFields(settings)],
  "budget.changed": ({ before, after }) => [
    "saved the budget",
    describeBudgetChange(before, after),
  ],
  "budget.price_changed": ({ model, before, after }) => [
    `changed the price of ${model}`,
    `Before: ${describePrice(before)}. After: ${describePrice(after)}.`,
  ],
  "budget.charge_corrected": ({ model, before, after, reason }) => [
    `corrected an assumed charge for ${model}`,
    `${formatDollars(before)} to ${formatDollars(after)}: ${reason}`,
  ],
  "budget.warned": ({ cap, month, limit, spent }) => [
    `warned about the ${cap} cap of ${month}`,
    `${formatDollars(spent)} of ${formatDollars(limit)} was used.`,
  ],
  "pause.changed": ({ paused }) => (paused ? "paused Belay" : "resumed Belay"),
  "model.install_accepted": () => "agreed to install a model",
};

/** An event that is damaged or of no known type still shows, by its name and fields. */
export function describeEvent(type: string, data: unknown, names: Names): Description {
  const event = { type, data };
  const words = isEvent(event) ? word(event.type, event.data, names) : undefined;
  if (typeof words === "string") return { action: words };
  if (words) return { action: words[0], detail: words[1] || undefined };
  return { action: `recorded “${inWords(type)}”`, detail: listFields(data) || undefined };
}

function word<Type extends EventType>(
  type: Type,
  data: EventData[Type],
  names: Names,
): Words | undefined {
  try {
    return WORDINGS[type]?.(data, names);
  } catch {
    // Data that was tampered with can have the right shape, and hold a date that is none.
    return undefined;
  }
}

function files({ files: count, bytes }: { files: number; bytes: number }): string {
  return `${plural(count, "file")} (${formatBytes(bytes)})`;
}

function listFields(data: unknown): string {
  return Object.entries(data ?? {})
    .filter(([key]) => !key.endsWith("Digest"))
    .map(([key, value]) => `${inWords(key)}: ${valueInWords(value)}`)
    .join(" · ");
}

function valueInWords(value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (value === null) return "none";
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** `approval.break_glass` and `rulesFile` become "approval break glass" and "rules file". */
function inWords(name: string): string {
  return name.replace(/[._]|(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase();
}
