import type { Steps } from "@/lib/base";
import { findSecrets, secretSteps } from "./find";
import { replaceSpans } from "./spans";

/**
 * Masks the secrets in a task, note, rule or output, and every `known` value, line for line.
 * Not for commands: it does not know what the shell would run. Those take `maskCommand`.
 */
export function maskText(text: string, known: string[] = []): string {
  return replaceSpans(text, findSecrets(text, known));
}

/** For a text of megabytes. */
export function* maskTextSteps(text: string): Steps<string> {
  return replaceSpans(text, yield* secretSteps(text, []));
}
