import { type Loopback, serveLoopback } from "./loopback";

interface FileServer extends Loopback {
  /** By path. A number stands for a file of that size that answers only HEAD. */
  files: Record<string, string | Buffer | number>;
  /** Each GET, as its path and range. */
  gets: string[];
  /** Breaks the connection on reaching this offset in any file. */
  breakAt: number;
}

/** Serves downloads as a release site or a model hub does, with ranges and entity tags. */
export async function serveFiles(files: FileServer["files"]): Promise<FileServer> {
  const state = { files, gets: [] as string[], breakAt: Infinity };
  const server = await serveLoopback(({ method, url = "", headers }, response) => {
    const file = state.files[url];
    if (method === "GET") state.gets.push(`${url} ${headers.range ?? ""}`.trim());
    if (file === undefined) return void response.writeHead(404).end();
    if (typeof file === "number") return void response.setHeader("content-length", file).end();

    const bytes = Buffer.from(file);
    const etag = `"${bytes.length}"`;
    const from = headers["if-range"] === etag ? Number(/\d+/.exec(headers.range ?? "")) : 0;
    response.writeHead(from > 0 ? 206 : 200, { etag, "content-length": bytes.length - from });
    if (method === "HEAD" || state.breakAt >= bytes.length) response.end(bytes.subarray(from));
    else response.write(bytes.subarray(from, state.breakAt), () => response.socket?.end());
  });
  return Object.assign(state, server);
}
