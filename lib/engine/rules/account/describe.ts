import { maskText } from "@/lib/engine/secrets";
import type { Unsettled } from "../kinds";

const QUOTE_LENGTH = 240;

/** Why a command waits, for the person who decides. */
export function describeUnsettled({ name, quote }: Unsettled): string {
  const characters = [...maskText(quote)];
  const shown =
    characters.slice(0, QUOTE_LENGTH).join("") + (characters.length > QUOTE_LENGTH ? "…" : "");
  const what = name === undefined ? "may name what this changes" : `is about ${maskText(name)}`;
  return `Belay does not fully understand a passage that ${what}, so no permission applies: “${shown}”`;
}
