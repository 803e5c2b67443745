import type { EventData, EventType } from "@/lib/platform/db";

/** What the ids in an event stand for today. */
export interface Names {
  /** "web-1" */
  host: string;
  /** "version 3" */
  version: string;
  /** The person whom the event is about. */
  user: string;
}

/** What was done, and perhaps a detail. */
export type Words = string | [string, string | null | undefined];

export type Wordings = { [Type in EventType]?: (data: EventData[Type], names: Names) => Words };
