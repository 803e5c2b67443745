// Anthropic and OpenAI take only part of JSON Schema. These keep a schema's meaning within that part.
import { fieldsOf, tryJson } from "@/lib/base";
import type { ChatReply } from "../messages";
import { mapSchema, type Schema } from "../schema";

/** Both want an object at the top, so a union travels as the one field of an object. */
export async function withObjectAtTop(
  schema: Schema,
  ask: (schema: Schema) => Promise<ChatReply>,
): Promise<ChatReply> {
  const anyOf = schema.oneOf ?? schema.anyOf;
  if (!anyOf) return ask(schema);
  const reply = await ask({
    type: "object",
    properties: { answer: { anyOf } },
    required: ["answer"],
    additionalProperties: false,
    ...(schema.$defs !== undefined && { $defs: schema.$defs }),
  });
  // A server that ignores schemas gives the answer as the prompt describes it, with nothing around it.
  const { answer } = fieldsOf(tryJson(reply.content));
  return answer === undefined ? reply : { ...reply, content: JSON.stringify(answer) };
}

/** Strict mode refuses a text's length, so the model is told of it in words. Callers check the answer. */
export function forStrictMode(schema: Schema): Schema {
  return mapSchema(
    schema,
    ({ $schema: _dialect, minLength: _least, maxLength, oneOf, ...rest }) => {
      const limit = maxLength !== undefined && `At most ${String(maxLength)} characters.`;
      return {
        ...rest,
        ...(oneOf !== undefined && { anyOf: oneOf }),
        ...(limit && { description: [rest.description, limit].filter(Boolean).join(" ") }),
      };
    },
  );
}
