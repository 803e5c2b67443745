// OpenAI-style requests as Ollama reads them, so that their size can be asked about. Images are
// left out. These are never answered: the client's own request is.
import { fieldsOf, tryJson } from "@/lib/base";
import { type Body, type Prompt, textOf } from "./prompt";

type Message = NonNullable<Body["messages"]>[number];

export function fromChatCompletion({ model, messages, tools }: Body): Prompt {
  const converted = messages?.map(({ role, content, tool_calls: calls }) => ({
    role,
    content: textOf(content),
    tool_calls: listOf(calls).map((call) => toToolCall(fieldsOf(call.function))),
  }));
  return { path: "/api/chat", body: { model, tools, messages: converted } };
}

export function fromCompletion({ model, prompt, suffix }: Body): Prompt {
  return { path: "/api/generate", body: { model, prompt, suffix } };
}

export function fromResponse({ model, instructions, input, tools }: Body): Prompt {
  const messages = [
    ...(instructions ? [{ role: "system", content: textOf(instructions) }] : []),
    ...listOf(typeof input === "string" ? [{ content: input }] : input).flatMap(fromItem),
  ];
  const functions = listOf(tools).map(({ type, ...tool }) => ({ type, function: tool }));
  return { path: "/api/chat", body: { model, messages, tools: functions } };
}

function fromItem({
  type = "message",
  role = "user",
  ...item
}: Record<string, unknown>): Message[] {
  if (type === "function_call") return [{ role: "assistant", tool_calls: [toToolCall(item)] }];
  if (type === "function_call_output") return [{ role: "tool", content: textOf(item.output) }];
  return type === "message" ? [{ role: String(role), content: textOf(item.content) }] : [];
}

function toToolCall({ name, arguments: text }: Record<string, unknown>): object {
  // Ollama refuses the client's request for arguments that are not JSON, in its own words.
  return { function: { name, arguments: fieldsOf(tryJson(String(text))) } };
}

function listOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.map(fieldsOf) : [];
}
