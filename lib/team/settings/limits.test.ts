import { expect, it } from "vitest";
import { openBelay } from "@/lib/testing/belay";
import { readLimits, saveLimits } from "./limits";
import { openModel } from "./open-model";
import { writeValue } from "./values";

it("fills in what older settings lack, and takes a form's text to the model", async () => {
  const { ctx, admin, ollama } = await openBelay();
  await writeValue(ctx.db, "limits", { contextWindow: 4096, modelMinutes: 5 });
  const limits = await readLimits(ctx.db);
  expect(limits).toMatchObject({ contextWindow: 4096, muteFlaggedExamples: false });

  for (const keepLoadedMinutes of [undefined, "30", ""]) {
    await saveLimits(ctx, admin, { ...limits, keepLoadedMinutes, muteFlaggedExamples: "true" });
    await (await openModel(ctx)).sendAhead([]);
  }
  expect(ollama.sentAhead.map((request) => request.keep_alive)).toEqual([86_400, 1800, -1]);
  expect((await readLimits(ctx.db)).muteFlaggedExamples).toBe(true);
  await expect(saveLimits(ctx, admin, { ...limits, keepLoadedMinutes: "0" })).rejects.toThrow(
    /keep the model loaded must be a whole number/,
  );
});
