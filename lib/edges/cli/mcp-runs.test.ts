import { expect, test, vi } from "vitest";
import { BelayError } from "@/lib/base";
import { serveApi } from "@/lib/testing/api";
import { openTeam } from "@/lib/testing/team";
import { ClientRuns } from "./mcp-runs";
import { Remote } from "./remote";

test("a run is withdrawn if its call is cancelled while it is submitted, or while Belay is away", async () => {
  const { ctx, host, until } = await openTeam();
  const { url, as } = await serveApi(ctx);
  vi.stubEnv("BELAY_KEY", (await as("agent")).key);
  const remote = new Remote(url);
  const runs = new ClientRuns(remote, host.name);

  const call = new AbortController();
  const started = runs.start("rm a.txt", 40, call.signal);
  call.abort();
  await until((await started).id, "cancelled");

  const { id } = await runs.start("rm a.txt", 0, new AbortController().signal);
  const post = vi.spyOn(remote, "post");
  await new ClientRuns(remote, host.name).wait(id, 40, call.signal);
  expect(post, "another client's run").not.toHaveBeenCalled();

  post.mockRejectedValueOnce(new BelayError("unavailable", "Belay does not answer."));
  await runs.wait(id, 40, call.signal);
  await until(id, "cancelled");
});
