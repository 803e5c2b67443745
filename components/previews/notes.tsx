import type { ReactNode } from "react";
import { Revealed } from "@/components/ui";

/** What a preview found besides its list or diff. */
export function Notes({ notes }: { notes: string[] }): ReactNode {
  return notes.map((note) => (
    <Revealed key={note} as="p" className="pb-1 text-muted wrap-anywhere" text={note} />
  ));
}
