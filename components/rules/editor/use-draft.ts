import { useEffect, useState } from "react";
import type { OpenFile } from "@/lib/rulebook/save";

interface Draft {
  text: string;
  /** The file as it was when the edit began. */
  base: OpenFile;
}

/** Unsaved edits outlast a visit to another page. They may hold secrets, so they are not stored. */
const unsaved = new Map<string, Draft>();

function warn(event: BeforeUnloadEvent): void {
  if (unsaved.size > 0) event.preventDefault();
}

/** The text being edited. Until something is typed, it follows the file on disk. */
export function useDraft(
  key: string,
  onDisk: OpenFile,
): Draft & { isEdited: boolean; edit(text: string): void; discard(): void } {
  const [draft, setDraft] = useState(unsaved.get(key));
  useEffect(() => {
    if (draft) unsaved.set(key, draft);
    else unsaved.delete(key);
    addEventListener("beforeunload", warn);
  }, [key, draft]);

  const base = draft?.base ?? onDisk;
  return {
    base,
    text: draft?.text ?? onDisk.text,
    isEdited: draft !== undefined,
    edit: (text) => setDraft(text === base.text ? undefined : { text, base }),
    discard: () => setDraft(undefined),
  };
}
