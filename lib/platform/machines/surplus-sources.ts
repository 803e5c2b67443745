// Files that would be read with a set of rules although it does not have them.
import { existsSync } from "node:fs";
import { copyFile, readdir, realpath, rename } from "node:fs/promises";
import { dirname, join } from "node:path";
import { chooseFiles, type RuleSources, SETTINGS_FILES } from "@/lib/engine/rules";
import { writing } from "./write-source";

export async function findSurplus({
  root,
  documents,
  settings,
  skipped,
}: RuleSources): Promise<string[]> {
  const real = (file: string): Promise<string> => realpath(file).catch(() => file);
  const own = new Set(
    await Promise.all([...documents, ...settings, ...skipped].map(({ file }) => real(file))),
  );
  const isFolder = documents[0]?.file !== root;
  const folder = isFolder ? root : dirname(root);

  const strangers = new Set<string>();
  const names = isFolder ? await readdir(root) : [];
  for (const name of [...names, ...SETTINGS_FILES]) {
    if (!own.has(await real(join(folder, name)))) strangers.add(name);
  }
  const known = names.filter((name) => !strangers.has(name));
  // An older version of a task's file is not read, so it may stay.
  const wouldBeRead = (name: string): boolean =>
    SETTINGS_FILES.includes(name)
      ? existsSync(join(folder, name))
      : chooseFiles([...known, name]).some((it) => it.name === name);
  return [...strangers].filter(wouldBeRead).map((name) => join(folder, name));
}

/** Renames the files so that they are no longer read, and returns their new paths. */
export async function setAside(files: string[]): Promise<string[]> {
  const moved: string[] = [];
  for (const file of files) {
    const aside = asideOf(file);
    await writing(file, rename(file, aside));
    moved.push(aside);
  }
  return moved;
}

/** Keeps the bytes of a file that is about to be written over, and returns the copy's path. */
export async function copyAside(file: string): Promise<string> {
  const aside = asideOf(file);
  await writing(aside, copyFile(file, aside));
  return aside;
}

function asideOf(file: string): string {
  return `${file}.reverted-${Date.now()}`;
}
