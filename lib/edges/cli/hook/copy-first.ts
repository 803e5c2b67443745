import { messageOf } from "@/lib/base";
import type { Assessment } from "@/lib/engine/guard";
import type { ToolCall } from "./input";
import { loadSlowParts } from "./load-slow-parts";
import { copyIdOf } from "./tickets";

interface Copy {
  isKept: boolean;
  /** How to undo the call, or why that is not possible. */
  note: string;
}

/** Tries to keep an undo copy. Undefined if the call destroys no file. */
export async function copyFirst(call: ToolCall, assessment: Assessment): Promise<Copy | undefined> {
  if (!assessment.affected.some(({ change }) => change === "delete" || change === "write"))
    return undefined;
  const id = copyIdOf(call);
  return (await loadSlowParts()).keepCopy(id, call, assessment).then(
    () => ({ isKept: true, note: `\`belay undo ${id}\` can bring the files back for a day.` }),
    (error: unknown) => ({ isKept: false, note: `No undo copy was kept. ${messageOf(error)}` }),
  );
}
