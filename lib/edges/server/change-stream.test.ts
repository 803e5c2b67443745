import { expect, test, vi } from "vitest";
import { openBelay } from "@/lib/testing/belay";
import { streamChanges } from "./change-stream";

test("a new request is sent once, and not to someone who was signed out", async () => {
  const belay = await openBelay({ useModel: false });
  function listen(isSignedIn) {
    const heard = { text: "", isClosed: false };
    const write = (chunk) => void (heard.text += Buffer.from(chunk));
    const close = () => void (heard.isClosed = true);
    void streamChanges(belay.ctx, async () => isSignedIn).pipeTo(
      new WritableStream({ write, close }),
    );
    return heard;
  }
  const [member, stranger] = [listen(true), listen(false)];
  await belay.command("touch home/first");
  await vi.waitFor(() => expect(member.text).toContain("home/first"), 10_000);
  await belay.command("touch home/second\n\necho data: state");
  await vi.waitFor(() => expect(member.text).toContain("home/second"), 10_000);

  const sent = [...member.text.matchAll(/^event: arrivals\ndata: (.*)\n\n/gm)];
  expect(sent.map(([, json]) => JSON.parse(json))).toMatchObject([
    [{ runId: 1, host: "practice", summary: expect.stringContaining("Creates") }],
    [{ runId: 2, command: "touch home/second\n\necho data: state" }],
  ]);
  expect(stranger).toEqual({ text: expect.not.stringContaining("home/"), isClosed: true });
});
