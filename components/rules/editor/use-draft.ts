import { useEffect, useState } from "react";
import type { OpenFile } from "@/lib/policy/rulebook";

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

export function forgetDrafts(): void {
  unsaved.clear();
}

interface Editing extends Draft {
  isEdited: boolean;
  /** Whether the file has changed since the edit began. */
  isBehind: boolean;
  edit(text: string): void;
  discard(): void;
  /** Goes on from the file as it was just saved, keeping what was typed in the meantime. */
  continueFrom(saved: OpenFile): void;
}

/** The text being edited. Until something is typed, it follows the file on disk. */
export function useDraft(key: string, onDisk: OpenFile): Editing {
  const [typed, setTyped] = useState(unsaved.get(key));
  // The answer to a save can arrive before the page that holds the new file.
  const [written, setWritten] = useState<{ saved: OpenFile; over: OpenFile }>();
  const file = written?.over === onDisk ? written.saved : onDisk;
  const draft =
    typed && typed.text !== typed.base.text && typed.text !== file.text ? typed : undefined;
  useEffect(() => {
    if (draft) unsaved.set(key, draft);
    else unsaved.delete(key);
    addEventListener("beforeunload", warn);
  }, [key, draft]);

  const base = draft?.base ?? file;
  return {
    base,
    text: draft?.text ?? file.text,
    isEdited: draft !== undefined,
    isBehind: base.digest !== file.digest,
    edit: (text) => setTyped({ text, base }),
    discard: () => setTyped(undefined),
    continueFrom(saved) {
      setWritten({ saved, over: onDisk });
      setTyped((latest) => latest && { text: latest.text, base: saved });
    },
  };
}
