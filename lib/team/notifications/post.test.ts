import { expect, onTestFinished, test } from "vitest";
import { startReceiver } from "@/lib/testing/receiver";
import { post } from "./post";

const postTo = (url, timeLimitMs = 10_000) =>
  post({ url, body: "{}" }, timeLimitMs, new AbortController().signal);

async function receiver(answer?) {
  const started = await startReceiver(answer);
  onTestFinished(started.close);
  return started;
}

function withoutEnd(response, status) {
  const more = () => response.write("x".repeat(10_000), (error) => error || setImmediate(more));
  response.writeHead(status);
  more();
}

test.each([
  ["an empty answer", (it) => it.writeHead(204).end(), undefined],
  ["an endless yes", (it) => withoutEnd(it, 200), undefined],
  ["an endless no", (it) => withoutEnd(it, 500), "The receiver answered 500."],
  [
    "Slack's reason",
    (it) => it.writeHead(404).end("no_service"),
    "The receiver answered 404 (no_service).",
  ],
  [
    "a page that quotes the URL",
    (it) => it.writeHead(404).end(`No ${it.req.url}`),
    "The receiver answered 404.",
  ],
  ["a word of the URL", (it) => it.writeHead(404).end("hidden_path"), "The receiver answered 404."],
  ["a hang-up", (it) => it.destroy(), "The receiver closed the connection (ECONNRESET)."],
  [
    "an upgrade",
    (it) => it.writeHead(101, { connection: "upgrade", upgrade: "x" }).end(),
    expect.stringContaining("The re"),
  ],
])("%s", async (_, answer, error) => {
  expect((await postTo((await receiver(answer)).url))?.error).toEqual(error);
});

test("silence ends at the time limit, also in the middle of an answer", async () => {
  const silent = await receiver(() => undefined);
  expect(await postTo(silent.url, 50)).toEqual({ error: "No answer within 50 ms." });
  const stalled = await receiver((it) => it.writeHead(500).write("a"));
  expect((await postTo(stalled.url, 200)).error).toMatch(/answered 500|No answer/);
});

test("a redirect is not followed", async () => {
  const elsewhere = await receiver();
  const { url } = await receiver((it) => it.writeHead(307, { location: elsewhere.url }).end());
  expect((await postTo(url)).error).toContain("307, a redirect");
  expect(elsewhere.received).toEqual([]);
});

test("https to a plain server fails without quoting the URL", async () => {
  const { url } = await receiver();
  expect((await postTo(url.replace("http", "https"))).error).toMatch(
    /^The request failed \(\w+\)\.$/,
  );
});

test("Retry-After is seconds or a date, and an hour at most", async () => {
  const waitFor = async (value) => {
    const { url } = await receiver((it) => it.writeHead(429, { "retry-after": value }).end());
    return (await postTo(url)).retryAfterMs;
  };
  expect(await waitFor("90")).toBe(90_000);
  expect(await waitFor("9".repeat(400))).toBe(3_600_000);
  expect(await waitFor(new Date(Date.now() + 600_000).toUTCString())).toBeCloseTo(600_000, -5);
  expect(await waitFor("soon")).toBeUndefined();
});
