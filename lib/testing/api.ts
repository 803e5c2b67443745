// The routes that take a key, on loopback, in front of a test's Belay.
import { expect, onTestFinished } from "vitest";
import { createKeyHandler } from "@/lib/edges/api";
import type { Context } from "@/lib/platform/context";
import { type Actor, issueKey } from "@/lib/team/auth";
import { serveLoopback } from "./loopback";

export async function serveApi(ctx: Context) {
  const { url, close } = await serveLoopback(createKeyHandler(ctx));
  onTestFinished(close);

  async function call(key: string | undefined, path: string, body?: unknown, headers = {}) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { ...(key && { authorization: `Bearer ${key}` }), ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
    });
    return { status: response.status, body: await response.json() };
  }

  return {
    url,
    call,
    async as(role: string, owner?: Actor) {
      const key = await issueKey(ctx, "system", { role, name: role }, owner);
      const send = (path: string, body?: unknown, headers = {}) => call(key, path, body, headers);
      return Object.assign(send, { key });
    },
  };
}

export function refusal(status: number, words: string) {
  return { status, body: { error: { message: expect.stringContaining(words) } } };
}
