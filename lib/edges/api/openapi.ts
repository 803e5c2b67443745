import { z } from "zod";
import { errorShape } from "./refusal";
import type { Route } from "./route";
import { ROUTES } from "./routes";

const ID = { name: "id", in: "path", required: true, schema: { type: "integer", minimum: 1 } };
const IDEMPOTENCY_KEY = {
  name: "Idempotency-Key",
  in: "header",
  description: "For 24 hours, a repeat with the same value gets the first answer and does nothing.",
  schema: { type: "string", minLength: 1, maxLength: 200 },
};

export function describeApi(publicUrl: string): object {
  const paths: Record<string, object> = {};
  for (const route of ROUTES)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: describe(route) };
  return {
    openapi: "3.1.0",
    info: { title: "Belay", version: "1", description: "Fields and values may be added." },
    servers: [{ url: `${publicUrl}/api/v1` }],
    security: [{ key: [] }],
    paths,
    components: {
      securitySchemes: { key: { type: "http", scheme: "bearer" } },
      responses: { Error: { description: "A refusal", content: asJson(errorShape) } },
    },
  };
}

function describe({ method, path, summary, roles, input, output, ...route }: Route): object {
  const { properties = {}, required = [] } = toSchema(input);
  const query = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: "query",
    required: required.includes(name),
    schema,
  }));
  return {
    operationId: `${method.toLowerCase()}${path.replace(/\W+(\w)|\W/g, (_, first = "") => first.toUpperCase())}`,
    summary,
    description: `For keys with the role ${roles.join(" or ")}.`,
    parameters: [
      ...(path.includes("{id}") ? [ID] : []),
      ...(route.takesIdempotencyKey ? [IDEMPOTENCY_KEY] : []),
      ...(method === "GET" ? query : []),
    ],
    requestBody: method === "POST" ? { content: asJson(input) } : undefined,
    responses: {
      200: { description: "Done", content: asJson(output) },
      default: { $ref: "#/components/responses/Error" },
    },
  };
}

function asJson(schema: z.ZodType): object {
  return { "application/json": { schema: toSchema(schema) } };
}

/** As input, even for an answer: the other form forbids the fields that later releases may add. */
function toSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  return { ...z.toJSONSchema(schema, { io: "input" }), $schema: undefined };
}
