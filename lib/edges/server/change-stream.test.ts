import { parse } from "devalue";
import { expect, test, vi } from "vitest";
import { MASK } from "@/lib/engine/secrets";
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
  await belay.command("touch home/second\n\nAPI_TOKEN=hunter2secret echo data: state");
  await vi.waitFor(() => expect(member.text).toContain("home/second"), 10_000);

  const sent = [...member.text.matchAll(/^event: arrival\ndata: (.*)$/gm)];
  expect(sent.map(([, card]) => parse(card))).toMatchObject([
    { run: { id: 1 }, step: { tally: { missing: 1 }, approval: { expiresAt: expect.any(Date) } } },
    {
      run: { id: 2 },
      step: { command: `touch home/second\n\nAPI_TOKEN=${MASK} echo data: state` },
    },
  ]);
  const { sealedCommand } = await belay.ctx.db.step.findFirstOrThrow({ where: { runId: 2 } });
  const { binding } = await belay.pendingApproval(2);
  for (const secret of ["hunter2", sealedCommand, binding])
    expect(member.text).not.toContain(secret);
  expect(stranger).toEqual({ text: expect.not.stringContaining("home/"), isClosed: true });
});
