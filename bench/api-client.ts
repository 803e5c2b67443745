import type { Store } from "@/lib/platform/db";
import { issueKey } from "@/lib/team/auth";

/** GETs, or with a body POSTs. It throws `Refused` for an answer that is no success. */
export type Call = <Answer>(path: string, body?: unknown) => Promise<Answer>;

export class Refused extends Error {}

export function clientOf(url: string, key: string): Call {
  return async <Answer>(path: string, body?: unknown) => {
    const response = await fetch(`${url}/api/v1${path}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { authorization: `Bearer ${key}` },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Refused(`${response.status} ${text}`);
    return JSON.parse(text) as Answer;
  };
}

/** A key that can decide, as the first person, who is made if there is none. */
export async function makeKey(store: Store): Promise<string> {
  const data = { id: "bench", name: "Bench", email: "bench@example.com", role: "admin" } as const;
  const person = (await store.db.user.findFirst()) ?? (await store.db.user.create({ data }));
  return issueKey(store, "system", { role: "admin", name: "Bench" }, person);
}
