// What a hook does once a tool has run.
import { fieldsOf } from "@/lib/base";
import { maskCommand, maskText } from "@/lib/engine/secrets";
import { closeCopy } from "./copy-notes";
import type { HookEvent, ToolCall } from "./input";
import { describeCaller } from "./report";
import type { Team } from "./standing";
import { post } from "./team";
import { closeTicket, copyIdOf } from "./tickets";

/** It is masked before it is stored, as it may wait long for the server. The courier sends less. */
const MAX_OUTPUT_KEPT = 200_000;
const EXIT_CODE = /^(?:Exit [Cc]ode:?|Process exited with code) (\d+)$/m;

export async function noteResult(call: ToolCall, event: HookEvent, team?: Team): Promise<void> {
  const id = copyIdOf(call);
  const note = closeCopy(id);
  closeTicket(call);
  if (!team) return;

  const response = fieldsOf(event.tool_response);
  const error = event.error ?? event.error_message ?? fieldsOf(response.error).message;
  const text = textOf([error ?? event.tool_response ?? event.tool_output].flat());
  const [, code] = (call.action.tool === "shell" && EXIT_CODE.exec(text)) || [];
  const given = code ?? response.exit_code;
  const exitCode = /^\d+$/.test(String(given)) ? Number(given) : null;
  const failed = error !== undefined || !!exitCode;
  // What a read or an edit gives back is the file itself, which stays on this machine.
  const isFile = !failed && (call.action.tool === "read" || call.action.tool === "edit");
  await post(team, {
    ...{ type: "result", at: Date.now(), ...describeCaller(call), failed, exitCode },
    output: isFile
      ? ""
      : maskText(
          text.slice(0, MAX_OUTPUT_KEPT).replaceAll("\0", ""),
          maskCommand(call.label).secrets,
        ),
    copy: note && { id, files: note.files, bytes: note.bytes },
  });
}

/** Each client has its own shape for what a tool gave back. */
function textOf(parts: unknown[]): string {
  const texts = parts.map((part) => {
    if (typeof part !== "object") return String(part ?? "");
    const { stdout, stderr, llmContent, content, text } = fieldsOf(part);
    return textOf([stdout, stderr, llmContent, content, text].flat().filter(Boolean));
  });
  return texts.filter(Boolean).join("\n");
}
