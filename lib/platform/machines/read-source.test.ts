import { stat } from "node:fs/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { readSource } from "./read-source";

vi.mock("node:fs/promises", { spy: true });

test("a stalled source is given up on, and not asked again until its disk answers", async () => {
  let reject;
  vi.mocked(stat).mockReturnValueOnce(new Promise((_, fail) => (reject = fail)));
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());

  const first = expect(readSource(import.meta.filename)).rejects.toThrow("took over 3 s");
  await vi.advanceTimersByTimeAsync(3000);
  await first;
  await expect(readSource(import.meta.filename)).rejects.toThrow("took over 3 s");
  expect(stat).toHaveBeenCalledOnce();

  reject(new Error("The disk is back."));
  await vi.advanceTimersByTimeAsync(0);
  expect(await readSource(import.meta.filename)).toContain("a stalled source");
});
