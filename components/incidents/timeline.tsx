import type { ReactNode } from "react";
import { ACTORS, EventItem } from "@/components/audit/event-item";
import { CardList, TextLink } from "@/components/ui";
import { formatUtc } from "@/lib/base";
import type { TimelineEntry } from "@/lib/operations/incidents";

export function Timeline({ entries }: { entries: TimelineEntry[] }): ReactNode {
  return (
    <CardList label="Timeline" isOrdered>
      {entries.map((entry, index) => (
        // A command is spelled out once, and not on each entry about it.
        <TimelineItem key={entry.seq} entry={entry} before={entries[index - 1]} />
      ))}
    </CardList>
  );
}

type TimelineItemProps = { entry: TimelineEntry; before?: TimelineEntry };

function TimelineItem({ entry, before }: TimelineItemProps): ReactNode {
  const { at, trace, runId, actorKind, type } = entry;
  const isKnown =
    entry.command === before?.command && !["execution.started", "agent.called"].includes(type);
  const [day, time] = formatUtc(at).split(" ");
  const isSameDay = before && formatUtc(before.at).startsWith(day ?? "");
  return (
    <EventItem row={isKnown ? { ...entry, command: undefined } : entry}>
      {trace && <TextLink href={trace}>{runId === null ? "Details" : `Run ${runId}`}</TextLink>}
      <span className="lg:w-11">{ACTORS[actorKind].label}</span>
      <time dateTime={at.toISOString()}>{isSameDay ? time : formatUtc(at)}</time>
    </EventItem>
  );
}
