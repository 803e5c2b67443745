import { BelayError, formatNumber } from "@/lib/base";
import { type ChatModel, systemAndUser } from "@/lib/platform/models";

/** Below 23 GiB of video memory. */
export const OLLAMA_DEFAULT_WINDOW = 4096;
const LONGEST_MEAN_TOKEN = 12;

/**
 * How many lines at the top of a system prompt the window loses. Ollama keeps the tail, and Belay
 * cuts in its place so as to know what was sent.
 */
export function linesCut(model: ChatModel, lines: string[], user: string, answer: number): number {
  const fits = (cut: number): boolean =>
    answer + model.countPrompt(systemAndUser(lines.slice(cut).join("\n"), user)) <= model.window;
  if (!fits(lines.length)) {
    const message = `A window of ${formatNumber(model.window)} tokens cannot hold even the question and its answer. Choose a larger one.`;
    throw new BelayError("invalid", message);
  }

  // Counting is slow, so what plainly cannot fit is never counted.
  let characters = 0;
  const isTooFar = (line: string): boolean =>
    (characters += line.length) > LONGEST_MEAN_TOKEN * model.window;
  let [low, high] = [lines.findLastIndex(isTooFar) + 1, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (fits(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
