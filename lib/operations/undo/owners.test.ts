// Only root can give a file away, and the sandbox has a single user. So `lchown` is stood in for.
import { lstatSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { keepAside, putBack } from "@/lib/platform/machines";
import { localFiles } from "@/lib/platform/machines/kept/local-files";
import { scratchFolder } from "@/lib/testing/scratch-folder";

const ownersByInode = vi.hoisted(() => new Map<number, string>());

vi.mock("node:fs/promises", async (original) => {
  const real = await original();
  const lchown = async (path, uid, gid) =>
    void ownersByInode.set((await real.lstat(path)).ino, `${uid}:${gid}`);
  return { ...real, lchown };
});

test("restored folders and files are given back to their owner", async () => {
  const [site, store] = [join(scratchFolder(), "site"), join(scratchFolder(), "copy")];
  const [empty, file] = [join(site, "empty"), join(site, "file")];
  mkdirSync(empty, { recursive: true });
  writeFileSync(file, "text");
  const losses = { files: [file], folders: [site, empty], moves: [] };
  const kept = await keepAside(localFiles, store, losses, new AbortController().signal);
  const anothers = JSON.parse(JSON.stringify(kept), (_, value) =>
    value?.uid === undefined ? value : { ...value, uid: 1234, gid: 4321 },
  );
  rmSync(site, { recursive: true });

  await putBack(localFiles, store, anothers, new Date());
  const owners = [file, site, empty].map((path) =>
    ownersByInode.get(lstatSync(path, { throwIfNoEntry: false })?.ino),
  );
  expect(owners).toEqual(Array(3).fill("1234:4321"));
});
