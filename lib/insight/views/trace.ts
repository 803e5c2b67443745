// Turns a run's events into the spans of its trace.
import type { RecordedEvent } from "@/lib/platform/db";
import { REVIEW } from "@/lib/team/settings";
import { close, describe, type Span } from "./spans";

const OPENERS = new Set(["model.started", "approval.requested", "execution.started"]);
/** What can happen while a span is under way. */
const ASIDES =
  /^(run\.cancel_asked|undo\.|context\.|review\.|opinion\.|rules\.loaded|guard\.checked|approval\.(rechecked|voted|glass_broken))/;

export function buildTrace(events: RecordedEvent[]): Span[] {
  const spans: Span[] = [];
  const commands = new Map<number | null, string>();
  let open: Span | undefined;

  for (const event of withoutAbsentReview(events)) {
    const at = event.at.getTime();
    if (event.type === "step.proposed") commands.set(event.stepId, event.data.command);
    // What an answer came to is known only once it has been checked.
    const plan = spans.findLast(({ name }) => name === "Plan");
    // Of several commands from one answer, only the first has a reason.
    if (plan && event.type === "step.proposed" && event.data.reason !== "")
      plan.detail = event.data.command;
    if (plan && event.type === "plan.reported") plan.detail = "Nothing more to do";

    const closing = open && close(event);
    if (open && closing) {
      Object.assign(open, closing, { endMs: at, fields: [...open.fields, ...closing.fields] });
      open = undefined;
      continue;
    }
    const content = describe(event, commands.get(event.stepId) ?? "");
    if (!content) continue;
    // A run does one thing at a time, so whatever is still open was cut short.
    if (open && !ASIDES.test(event.type)) {
      Object.assign(open, { endMs: at, detail: "Interrupted", tone: "neutral" });
      open = undefined;
    }
    const tookMs = "durationMs" in event.data ? Number(event.data.durationMs) : 0;
    const span: Span = { ...content, seq: event.seq, startMs: at - tookMs, endMs: at };
    if (OPENERS.has(event.type)) open = Object.assign(span, { endMs: null });
    spans.push(span);
  }
  return spans;
}

/** With no model at all, one line says that nobody gave a second opinion. Review then adds nothing. */
function withoutAbsentReview(events: RecordedEvent[]): RecordedEvent[] {
  const unset = events.flatMap((it) =>
    it.type === "opinion.given" && it.data.status === "unset" ? it.data : [],
  );
  const lacksBoth = (id: number): boolean =>
    new Set(unset.filter(({ approvalId }) => approvalId === id).map(({ tier }) => tier)).size > 1;
  return events.filter(({ type, data }) => {
    const isReview = type === "review.called" || (type === "opinion.given" && data.tier === REVIEW);
    return !isReview || !lacksBoth(data.approvalId);
  });
}
