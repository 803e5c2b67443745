/** A request's or a response's body, or undefined as soon as it is known to be too large. */
export async function readLimited(
  { body, headers }: Pick<Request, "body" | "headers">,
  maxBytes: number,
): Promise<string | undefined> {
  if (Number(headers.get("content-length")) > maxBytes) return undefined;
  const reader = body?.getReader();
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
    bytes += read.value.length;
    if (bytes > maxBytes) return undefined;
    chunks.push(read.value);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}
