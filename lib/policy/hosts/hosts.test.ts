import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openBelay } from "@/lib/testing/belay";
import { getPracticeHost, resetPracticeHost } from "./practice";
import { addLocalHost, changeHost } from "./save-host";

test("a host is refused, with the cause, unless its name, folder and rules are usable", async () => {
  const { ctx, admin, addHost } = await openBelay();
  const { cwd, rulesFile } = await addHost();
  const add = (changes) =>
    addLocalHost(ctx, admin, { name: "web-1", mode: "suggest", cwd, rulesFile, ...changes });

  await expect(add({ name: "Practice" })).rejects.toThrow("already named practice");
  await expect(add({ name: "web 1" })).rejects.toThrow("only letters");
  await expect(add({ cwd: "relative" })).rejects.toThrow("needs a full path");
  await expect(add({ cwd: rulesFile })).rejects.toThrow("is not a folder");
  await expect(add({ rulesFile: join(cwd, "gone.md") })).rejects.toThrow("gone.md");
  expect(await add({ cwd: ` "${cwd}/" ` })).toMatchObject({ name: "web-1", cwd });
});

test("the practice host cannot be pointed elsewhere, and a reset brings its files back", async () => {
  const { ctx, admin, practice } = await openBelay();
  await changeHost(ctx, admin, { hostId: practice.id, mode: "suggest", cwd: "/", rulesFile: "/x" });
  expect(await getPracticeHost(ctx.db)).toEqual({ ...practice, mode: "suggest" });

  const database = join(practice.cwd, "var/db/orders.db");
  rmSync(database);
  await resetPracticeHost(ctx, admin);
  expect(existsSync(database)).toBe(true);
});
