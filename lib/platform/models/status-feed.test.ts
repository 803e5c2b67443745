import { expect, it, onTestFinished, vi } from "vitest";
import { createStatusFeed } from "./status-feed";

it("tells of a new state at once, of progress now and then, and of no change never", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const feed = createStatusFeed({ state: "starting" });
  const told = [];
  feed.subscribe((status) => told.push("doneBytes" in status ? status.doneBytes : status.state));

  feed.set({ state: "starting" });
  for (let doneBytes = 0; doneBytes < 600; doneBytes += 1) {
    feed.set({ state: "installing", step: "Downloading", doneBytes });
    vi.advanceTimersByTime(1);
  }
  feed.set({ state: "off" });
  vi.runAllTimers();
  expect(told).toEqual([0, 250, 500, "off"]);
});
