import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratchFolder } from "@/lib/testing/scratch-folder";
import { freeBytes, measureRemoved } from "./disk";
import { localFacts } from "./local-facts";

it("measures free space, or says that it cannot", async () => {
  const folder = scratchFolder();
  expect(await freeBytes(folder)).toBeGreaterThan(0);
  expect(await freeBytes(join(folder, "missing"))).toBeNull();
});

it("counts each file that is really gone, once", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "kept"), "");
  symlinkSync("nowhere", join(folder, "dangling"));
  symlinkSync("loop", join(folder, "loop"));
  const names = ["kept", "dangling", "loop/unknown", "gone", "gone", "kept/gone"];
  const files = names.map((name) => ({ path: join(folder, name), bytes: 10 }));
  expect(await measureRemoved(files, localFacts({}))).toEqual({ files: 2, bytes: 20 });
});
