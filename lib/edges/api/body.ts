import type { IncomingMessage } from "node:http";
import { finished } from "node:stream";
import { z } from "zod";
import { BelayError, formatBytes } from "@/lib/base";

/** Refuses as soon as the size is known. The rest is read and dropped, or the sender would miss why. */
export function readBytes(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    function giveUp(): void {
      request.off("data", keep).resume();
      chunks.length = 0;
      const limit = formatBytes(maxBytes);
      reject(new BelayError("too_large", `The body is over the limit of ${limit}.`));
    }
    function keep(chunk: Buffer): void {
      bytes += chunk.length;
      if (bytes > maxBytes) giveUp();
      else chunks.push(chunk);
    }
    if (Number(request.headers["content-length"]) > maxBytes) return giveUp();
    request.on("data", keep).on("end", () => resolve(Buffer.concat(chunks)));
    // This also tells of a sender that has already gone.
    finished(
      request,
      (error) => error && reject(new BelayError("invalid", "The body was cut off.")),
    );
  });
}

/** No body counts as an empty object. */
export function parseJson(bytes: Buffer): unknown {
  try {
    return bytes.length === 0
      ? {}
      : JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
  } catch {
    throw new BelayError("invalid", "The body is not valid JSON in UTF-8.");
  }
}

/** Throws the first complaint, with the field that it is about. */
export function parseFields<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (parsed.success) return parsed.data;
  const { path = [], message = "" } = parsed.error.issues[0] ?? {};
  const field = z.core.toDotPath(path).slice(0, 300) || "The body";
  const text = message.startsWith(`${field} `) ? message : `${field}: ${message}`;
  throw new BelayError("invalid", text.slice(0, 1000));
}
