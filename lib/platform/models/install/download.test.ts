import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { serveFiles } from "@/lib/testing/file-server";
import { closing } from "@/lib/testing/model-service";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { download } from "./download";

async function brokenDownload() {
  const server = await closing(serveFiles({ "/weights": randomBytes(30_000_000) }));
  const file = join(scratchFolder(), "weights");
  const cancel = new AbortController();
  // More than the sockets hold, since a break discards what has not been read yet.
  server.breakAt = 25_000_000;
  await expect(download(`${server.url}/weights`, file, cancel.signal)).rejects.toThrow();
  expect(existsSync(file)).toBe(false);
  server.breakAt = Infinity;
  const retry = () =>
    download(`${server.url}/weights`, file, cancel.signal).then(() => readFileSync(file));
  return { server, retry };
}

it("goes on from where a broken download stopped", async () => {
  const { server, retry } = await brokenDownload();
  expect((await retry()).equals(server.files["/weights"] as Buffer)).toBe(true);
  expect(server.gets.at(-1)).toMatch(/bytes=[1-9]\d+-/);
});

it("starts again when the file has changed since", async () => {
  const { server, retry } = await brokenDownload();
  server.files["/weights"] = "a new version";
  expect(String(await retry())).toBe("a new version");
});
