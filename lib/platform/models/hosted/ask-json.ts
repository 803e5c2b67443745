import { z } from "zod";
import { tryJson } from "@/lib/base";
import { HttpError } from "../client";
import { fetchOutside } from "../proxy";

const MEGABYTE = 1_000_000;

/** Each kind of server puts the reason in a place of its own. */
const reason = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform((it) => it.error.message),
  z.object({ error: z.string() }).transform((it) => it.error),
  z.object({ message: z.string() }).transform((it) => it.message),
  z.object({ detail: z.json() }).transform((it) => JSON.stringify(it.detail)),
]);

interface Question {
  apiKey: string | undefined;
  /** Without one, it is a GET. */
  body?: object;
  signal: AbortSignal;
  mostMegabytes?: number;
}

/** The JSON that an OpenAI-compatible server answers with, or undefined for anything else. */
export async function askJson(url: string, question: Question): Promise<unknown> {
  const { apiKey, body, signal, mostMegabytes = 1 } = question;
  const response = await fetchOutside(url, {
    method: body ? "POST" : "GET",
    headers: {
      ...(body && { "content-type": "application/json" }),
      ...(apiKey && { authorization: `Bearer ${apiKey}` }),
    },
    body: body && JSON.stringify(body),
    // A redirect would take the prompt to an address that no admin chose.
    redirect: "manual",
    signal,
  });
  if (response.ok) return readJson(response, mostMegabytes);
  const said = reason.safeParse(await readJson(response, 1).catch(() => undefined)).data;
  const { status, headers } = response;
  throw new HttpError(status, said ?? `HTTP status ${status}`, headers.get("retry-after"));
}

async function readJson({ body }: Response, mostMegabytes: number): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > mostMegabytes * MEGABYTE) throw new Error(`its answer is over ${mostMegabytes} MB`);
    chunks.push(chunk);
  }
  return tryJson(Buffer.concat(chunks).toString());
}
