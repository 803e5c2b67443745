import { BelayError } from "@/lib/base";
import type { ChatMessage } from "./messages";
import type { Count } from "./tokenizer/count";

/** The text that a chat template puts around messages. */
interface Template {
  beforeSystem: string;
  systemToUser: string;
  /** In place of the two above when there is no system message. It may hold a default one. */
  beforeLoneUser: string;
  userToAssistant: string;
  assistantToUser: string;
  end: string;
}

const ROLES = ["system", "user", "assistant", "user"] as const;
const MARK = /BelayMark\d/;

/** Learns a template by having the server render marked messages. Undefined when it cannot. */
export async function learnTemplate(
  model: string,
  render: (messages: ChatMessage[]) => Promise<string | undefined>,
): Promise<Template | undefined> {
  const marked = ROLES.map((role, index) => ({ role, content: `BelayMark${index}` }));
  const rendered = await render(marked);
  if (rendered === undefined) return undefined;
  const lost = marked.find(({ content }) => !rendered.includes(content));
  if (lost) {
    throw new BelayError(
      "unavailable",
      `The chat template of ${model} drops ${lost.role} messages, so part of the prompt would never reach it. ` +
        "Create the model again with a TEMPLATE, or set OLLAMA_MODEL to another.",
    );
  }
  const pieces = rendered.split(MARK);
  const lone = (await render(marked.slice(-1)))?.split(MARK);
  if (pieces.length !== marked.length + 1 || lone?.length !== 2) return undefined;
  const [
    beforeSystem = "",
    systemToUser = "",
    userToAssistant = "",
    assistantToUser = "",
    end = "",
  ] = pieces;
  const [beforeLoneUser = ""] = lone;
  return { beforeSystem, systemToUser, beforeLoneUser, userToAssistant, assistantToUser, end };
}

/** Exact when user and assistant take turns after an optional system message; else a bound. */
export function countInTemplate(messages: ChatMessage[], template: Template, count: Count): number {
  const roles = messages.map(({ role, content }) => (content === "" ? "?" : role[0])).join("");
  if (!/^s?u(au)*$/.test(roles)) {
    const frame = count(Object.values(template).join(""));
    return messages.reduce((sum, { content }) => sum + count(content) + frame, frame);
  }
  const pieces = messages.map(
    ({ role, content }, index) => lead(template, role, messages[index - 1]?.role) + content,
  );
  return count(pieces.join("") + template.end);
}

function lead(template: Template, role: string, previous: string | undefined): string {
  if (role === "system") return template.beforeSystem;
  if (role === "assistant") return template.userToAssistant;
  if (previous === undefined) return template.beforeLoneUser;
  return previous === "system" ? template.systemToUser : template.assistantToUser;
}
