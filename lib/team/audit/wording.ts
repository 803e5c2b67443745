import type { EventData } from "@/lib/platform/db";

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
export type Wording<Data> = (
  data: Data,
  names: Names,
) => string | [string, string | null | undefined];

export type Wordings = { [Type in keyof EventData]?: Wording<EventData[Type]> };
