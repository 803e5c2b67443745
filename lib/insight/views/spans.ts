// What each event of a run looks like in its trace.
import { formatNumber, plural } from "@/lib/base";
import { nameLine, NO_REQUESTER } from "@/lib/operations/runs";
import type { EventData, OpinionStatus, RecordedEvent } from "@/lib/platform/db";
import {
  describeCheck,
  describePassedOver,
  describeRefresh,
  describeStanding,
  nameTier,
} from "@/lib/team/audit";
import { VERIFY } from "@/lib/team/settings";
import { describeChoice } from "./describe-choice";

export type Tone = "neutral" | "active" | "good" | "caution" | "bad";

/** One input or output of a span: the text itself, or the blob that holds it. */
export type Field = { label: string } & (
  { text: string } | { digest: string; form: "text" | "messages" | "json" }
);

export interface Span {
  /** The number of the event that began it. */
  seq: number;
  name: string;
  detail: string;
  tone: Tone;
  startMs: number;
  /** Null while it is under way. */
  endMs: number | null;
  /** A wait for a person, whose length says nothing about Belay's speed. */
  idle?: boolean;
  tokens?: string;
  fields: Field[];
}

type Content = Pick<Span, "name" | "detail" | "tone" | "fields" | "idle" | "tokens">;
type Closing = Pick<Span, "detail" | "tone" | "fields" | "tokens">;

const VERDICT_TONES = { allow: "good", ask: "caution", deny: "bad" } as const;
const OPINION_TONES: Partial<Record<OpinionStatus, Tone>> = {
  agrees: "good",
  objects: "bad",
  unset: "neutral",
};

export function describe(event: RecordedEvent, command: string): Content | null {
  const { type, data, userName } = event;
  const input: Field = { label: "Command", text: command };
  switch (type) {
    case "run.started":
      return note("Start", `By ${userName ?? data.sentBy ?? NO_REQUESTER}`, "neutral", [
        { label: "Input", text: data.title },
      ]);
    case "rules.loaded":
      return note(
        "Load rules",
        `${plural(data.sections, "section")}, ${plural(data.constraints, "constraint")}`,
        data.problem || data.skipped?.length ? "caution" : "neutral",
        [
          ...(data.problem ? [{ label: "Why these stood in", text: data.problem }] : []),
          ...(data.skipped ?? []).map((text) => ({ label: "Skipped", text })),
          { label: "File", text: `${data.file}, version ${data.version.slice(0, 8)}` },
          { label: "Text", digest: data.textDigest, form: "text" },
        ],
      );
    case "prompt.packed":
      return describePacking(data);
    case "prompt.truncated":
      return note("Truncation", data.message, "caution");
    case "model.started":
      return {
        ...note("Plan", data.model, "active", [
          { label: "Model", text: data.model },
          { label: "Prompt", digest: data.promptDigest, form: "messages" },
        ]),
        tokens: `${formatNumber(data.countedTokens)} in`,
      };
    case "plan.refused":
      return note("Refuse answer", data.problem, "caution");
    case "context.signalled":
      // These two have spans of their own.
      return /retry|malformed/.test(data.kind) ? null : note("Signal", data.message, "caution");
    case "context.extracted":
      return data.extractDigest
        ? note("Read output", "A reader picked the lines that matter", "neutral", [
            { label: "Extract", digest: data.extractDigest, form: "text" },
          ])
        : note("Read output", `The reader was no help. ${data.problem}`, "caution");
    case "context.checked":
      return note("Confirm", describeCheck(data), "neutral");
    case "context.refreshed":
      return note(
        "Fresh context",
        `By ${userName ?? "Belay"}. ${describeRefresh(data)}`,
        "caution",
      );
    case "context.held":
      return note("Hold", "The planner got lost again, so a person is asked", "caution");
    case "step.resubmitted": {
      const how = data.edited ? "edited" : "requeued";
      return note("Resubmit", `${userName} ${how} a command of run ${data.fromRunId}`, "neutral");
    }
    case "guard.checked":
      return note(
        data.last ? "Check again" : "Check",
        `${data.verdict}: ${data.summary}`,
        VERDICT_TONES[data.verdict],
        [input, { label: "Findings", digest: data.assessmentDigest, form: "json" }],
      );
    case "retry.noticed":
      return note("Notice retry", data.message, "caution", [
        input,
        { label: "Refused before", text: data.command },
      ]);
    case "approval.requested": {
      const fields = [input, { label: "Why a person was asked", text: data.why }];
      return { ...note("Approval", "Waiting for a person", "caution", fields), idle: true };
    }
    case "approval.voted": {
      const own = data.solo ? ", who started the run (solo mode)" : "";
      const more = data.missing > 0 ? `. ${data.missing} more needed` : "";
      return note(
        "Vote",
        `Yes from ${userName}${own}${describePassedOver(data)}${more}`,
        "neutral",
      );
    }
    case "approval.glass_broken":
      return note(
        "Break glass",
        `${userName} went past the quorum${describePassedOver(data)}: ${data.reason}`,
        "bad",
      );
    case "review.called":
      return note("Call review", data.why, "neutral");
    case "opinion.given":
      return describeOpinion(data);
    case "approval.inherited":
      return note("Approval", "Given with the plan", "good", [input]);
    case "approval.rechecked":
      return note("Check again", "The rules changed, and the request stands", "neutral");
    case "approval.voided":
      return note("Void approval", data.why, "caution");
    case "approval.expired":
      return note("Expire approval", "It was not used in time", "bad");
    case "execution.started":
      return note("Execute", command, "active", [input, { label: "Folder", text: data.cwd }]);
    case "execution.released":
      return note("Release", `${data.client} may run it on ${data.machine}`, "good", [
        input,
        { label: "Folder", text: data.cwd },
      ]);
    case "agent.glass_broken":
      return note("Break glass", `${data.user} on ${data.machine}: ${data.reason}`, "bad");
    case "agent.reported":
      return note(
        "Result",
        `The agent reported that it ${data.failed ? "failed" : "succeeded"}`,
        data.failed ? "bad" : "good",
        [input, { label: "Output", digest: data.outputDigest, form: "text" }],
      );
    case "execution.settled": {
      const as = data.succeeded ? "succeeded" : "failed";
      return note("Settle", `${userName} found that it ${as}: ${data.note}`, "neutral");
    }
    case "grant.given":
      return note("Give a grant", `Until ${data.until}: ${data.covers}`, "caution");
    case "grant.used":
      return note("Use a grant", `Grant ${data.grantId}: ${data.covers}`, "good");
    case "rule.waived":
      return note("Waive", `${userName} waived ${nameLine(data)}: ${data.reason}`, "caution");
    case "undo.kept":
      return note("Keep a copy", plural(data.files, "file"), "neutral");
    case "undo.restored":
      return note("Restore", `${userName} restored ${plural(data.restored, "file")}`, "neutral");
    case "undo.discarded":
      return note("Delete copy", userName ? `By ${userName}` : "Its time was up", "neutral");
    case "run.cancel_asked":
      return note("Cancel", `By ${userName}`, "caution");
    case "run.ended":
      return note("End", userName ? `By ${userName}. ${data.outcome}` : data.outcome, "neutral");
    case "unreadable":
      return note("Damaged event", data.problem, "bad");
    default:
      return null;
  }
}

function describePacking(data: EventData["prompt.packed"]): Content {
  const { sent, leftOut, chosen, layoutDigest } = data;
  const detail = `${plural(sent, "section")} sent, ${leftOut} left out`;
  return note("Pack prompt", detail, chosen?.problem ? "caution" : "neutral", [
    ...(chosen ? [{ label: "Chosen", text: describeChoice(chosen) }] : []),
    ...(chosen?.problem ? [{ label: "Why not by meaning", text: chosen.problem }] : []),
    { label: "Layout", digest: layoutDigest, form: "json" },
  ]);
}

function describeOpinion(data: EventData["opinion.given"]): Content {
  const { tier, status, said, late, model, promptDigest, replyDigest } = data;
  if (status === "unset" && tier === VERIFY) return note("Second opinion", said, "neutral");
  const fields: Field[] = [];
  if (model) fields.push({ label: "Model", text: model });
  if (promptDigest) fields.push({ label: "Prompt", digest: promptDigest, form: "messages" });
  if (replyDigest) fields.push({ label: "Answer", digest: replyDigest, form: "text" });
  const detail = `${describeStanding(tier, status)}${late ? ", after the decision" : ""}: ${said}`;
  const tone = OPINION_TONES[status] ?? "caution";
  return { ...note(nameTier(tier), detail, tone, fields), ...countTokens(data) };
}

export function close({ type, data, userName }: RecordedEvent): Closing | null {
  switch (type) {
    case "model.answered":
      return closeModelCall(data);
    case "model.failed":
      return { detail: data.error, tone: "bad", fields: [] };
    case "approval.decided":
      return data.approved
        ? { detail: `Approved by ${userName}`, tone: "good", fields: [] }
        : { detail: `Rejected by ${userName}: ${data.reason}`, tone: "bad", fields: [] };
    case "approval.expired":
      return { detail: "Expired, which counts as a no", tone: "bad", fields: [] };
    case "execution.ended":
      return {
        detail: describeEnding(data),
        tone: data.exitCode === 0 ? "good" : "bad",
        fields: [{ label: "Output", digest: data.outputDigest, form: "text" }],
      };
    case "execution.lost":
      return { detail: "Belay could not record the end: outcome unknown", tone: "bad", fields: [] };
    default:
      return null;
  }
}

function describeEnding({ exitCode, ending, fromRehearsal }: EventData["execution.ended"]): string {
  if (exitCode === null) return ending.replace("_", " ");
  return `Exit code ${exitCode}${fromRehearsal ? ", made from its rehearsal" : ""}`;
}

function closeModelCall(data: EventData["model.answered"]): Closing {
  const { replyDigest, thinkingDigest } = data;
  const fields: Field[] = [{ label: "Answer", digest: replyDigest, form: "text" }];
  if (thinkingDigest) {
    fields.push({ label: "Thinking, never used as fact", digest: thinkingDigest, form: "text" });
  }
  return { detail: "The model answered", tone: "neutral", fields, ...countTokens(data) };
}

function countTokens(usage: {
  promptTokens?: number | null;
  completionTokens?: number | null;
}): Pick<Span, "tokens"> {
  const { promptTokens: read, completionTokens: written } = usage;
  if (typeof read !== "number" || typeof written !== "number") return {};
  return { tokens: `${formatNumber(read)} in, ${formatNumber(written)} out` };
}

function note(name: string, detail: string, tone: Tone, fields: Field[] = []): Content {
  return { name, detail, tone, fields };
}
