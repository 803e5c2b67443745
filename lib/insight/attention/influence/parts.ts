// A stored prompt, cut into the stretches that can be taken out of it.
import type { Part, Unit } from "../results";
import type { ChatMessage } from "@/lib/platform/models";

const LABEL = /^\[(R\d+)\] (.*)/;
const MARK = "---CRITICAL---";
const FENCE = /^\s*(?:```|~~~)(\w*)/;

/** Joined by line ends, the parts of a message are that message again. */
export function splitPrompt(messages: ChatMessage[]): { parts: Part[]; units: Unit[] } {
  const parts: Part[] = [];
  const units = new Map<string, Unit>();
  for (const [message, { role, content }] of messages.entries()) {
    let section: Unit | undefined;
    let fenced: Unit | undefined;
    // Beyond the system message only a repeat is a rule: a task may quote a label too.
    let holdsRules = role === "system";
    for (const text of content.split("\n")) {
      const [, id, title = ""] = LABEL.exec(text) ?? [];
      const [fence, language] = FENCE.exec(text) ?? [];
      if (text === MARK) {
        section = fenced = undefined;
        holdsRules = role === "system" || !holdsRules;
      } else if (id && holdsRules && !fenced) section = { id, title, isExample: false };

      const example = section && { ...section, id: `${section.id} example`, isExample: true };
      const opened = fence && !fenced ? (language === "belay" ? section : example) : undefined;
      const unit = fenced ?? opened ?? section;
      if (fence) fenced = opened;

      if (unit) units.set(unit.id, unit);
      const last = parts.at(-1);
      if (last?.message === message && last.unit === unit?.id) last.text += `\n${text}`;
      else parts.push({ message, text, unit: unit?.id });
    }
  }
  return { parts, units: [...units.values()] };
}

export function joinPrompt(messages: ChatMessage[], parts: Part[]): ChatMessage[] {
  return messages.map(({ role }, at) => {
    const own = parts.filter(({ message }) => message === at);
    return { role, content: own.map(({ text }) => text).join("\n") };
  });
}
