// The payload and its signature, by the Standard Webhooks scheme.
import { createHmac, randomBytes } from "node:crypto";
import type { Message } from "./notify";

const SECRET_PREFIX = "whsec_";

export function newSigningSecret(): string {
  return SECRET_PREFIX + randomBytes(32).toString("base64");
}

export function webhookBody(message: Message, url: string, at: Date): string {
  const { type, summary, command, data } = message;
  return JSON.stringify({ type, timestamp: at, data: { summary, url, command, ...data } });
}

export function signedHeaders(
  secret: string,
  id: string,
  body: string,
  now: Date,
): Record<string, string> {
  const timestamp = String(Math.floor(now.getTime() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), "base64");
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return {
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
  };
}
