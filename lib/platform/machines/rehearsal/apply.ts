// Carries a rehearsal's changes over to the real files. The program itself never runs there.
import { randomUUID } from "node:crypto";
import { createReadStream, type Stats } from "node:fs";
import * as fs from "node:fs/promises";
import { inSlices, messageOf, onDisk, type Steps } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { below, parentOf } from "@/lib/engine/shell";
import { withoutRunning } from "../execution";
import { isInAny } from "../kept/entry";
import { runTool } from "../kept/run-tool";
import type { Execution } from "../types";
import { type Difference, lookAt } from "./differences";
import type { Rehearsal } from "./rehearse";
import { realPath } from "./real-files";

type Written = Difference & Required<Pick<Difference, "after">>;

/**
 * Every new file is first written as a draft, and files are deleted last. So after a crash or
 * on a full disk, a moved file is under one of its names, or in a draft. Never rejects.
 */
export async function applyRehearsal(rehearsal: Rehearsal): Promise<Execution> {
  const { differences, output, omittedBytes } = rehearsal;
  const written = differences.filter((it): it is Written => it.after !== undefined);
  const removed = differences.filter((it) => !it.after);
  const drafts = new Map<Written, string>();
  const unlocked = new Map<string, number>();
  const relock = async (): Promise<void> => {
    for (const [path, mode] of unlocked) await fs.chmod(onDisk(path), mode).catch(() => undefined);
  };
  try {
    await inSlices(requireUnmoved(differences));
    const passing = new Set([...removed, ...written.filter((it) => !it.before)].map(pathOf));
    const drafted = written.filter(needsDraft);
    for (const folder of new Set([...passing, ...drafted.map(pathOf)].map(parentOf))) {
      const mode = passing.has(folder) ? undefined : await unlock(folder);
      if (mode !== undefined) unlocked.set(folder, mode);
    }
    for (const file of drafted) {
      let folder = parentOf(file.path);
      while (passing.has(folder)) folder = parentOf(folder);
      const draft = below(folder, `.belay-${randomUUID()}`);
      drafts.set(file, draft);
      await writeDraft(file, draft);
    }
    if (drafts.size > 0) await inSlices(requireUnmoved(differences));
  } catch (error) {
    for (const draft of drafts.values()) await fs.unlink(onDisk(draft)).catch(() => undefined);
    await relock();
    return withoutRunning("not_started", maskText(`Nothing was changed: ${messageOf(error)}`));
  }

  const result = { omittedBytes, confined: true, leftoversEnded: false, fromRehearsal: true };
  try {
    await commit(written, removed, drafts).finally(relock);
    await finishFolders(written);
    return { ...result, ending: "exited", exitCode: 0, output };
  } catch (error) {
    const cause = `Belay could make only some of the rehearsed changes: ${messageOf(error)}`;
    return { ...result, ending: "exited", exitCode: 1, output: `${output}\n${maskText(cause)}` };
  }
}

function* requireUnmoved(differences: Difference[]): Steps<void> {
  const created = new Set(differences.filter((it) => !it.before).map(pathOf));
  const existing = new Set(differences.filter((it) => it.before).map(pathOf));
  const moved = (path: string): Error =>
    new Error(`${path} has changed since the rehearsal. Start the command again.`);
  // A folder that has become a link would lead the change somewhere else.
  for (const folder of new Set(differences.map(({ path }) => parentOf(path))))
    if (!created.has(folder) && realPath(folder) !== folder) throw moved(folder);
  for (const { path, before, after } of differences) {
    if (!before && (existing.has(path) || created.has(parentOf(path)))) continue;
    const now = lookAt(path);
    const isSame =
      now?.ino === before?.ino && (after?.isDirectory() || now?.ctimeMs === before?.ctimeMs);
    if (!isSame) throw moved(path);
    yield;
  }
}

async function commit(
  written: Written[],
  removed: Difference[],
  drafts: Map<Written, string>,
): Promise<void> {
  const created = new Set(written.filter((it) => !it.before).map(pathOf));
  const isInTheWay = ({ path }: Difference): boolean => isInAny(path, created);
  await remove(removed.filter(isInTheWay));
  for (const it of written) {
    const draft = drafts.get(it);
    if (draft) await fs.rename(onDisk(draft), onDisk(it.path));
    else if (!it.before) await fs.mkdir(onDisk(it.path), 0o700);
  }
  const edited = written.filter((it) => !drafts.has(it) && !it.after.isDirectory());
  for (const it of edited.sort(inOrderOfWriting)) await changeInPlace(it);
  for (const folder of new Set([...drafts.keys()].map(({ path }) => parentOf(path))))
    await flush(folder);
  await remove(removed.filter((it) => !isInTheWay(it)));
}

/** This comes last, as a folder's new mode may forbid writing to it. */
async function finishFolders(written: Written[]): Promise<void> {
  for (const { path, before, after } of written.filter((it) => it.after.isDirectory()).reverse()) {
    if (!before) await setTimes(path, after);
    await setRights(path, after);
  }
}

/** A program that saves a log into another file and then empties it relies on that order. */
function inOrderOfWriting(a: Written, b: Written): number {
  const growth = ({ before, after }: Written): number => after.size - (before?.size ?? 0);
  return a.after.ctimeMs - b.after.ctimeMs || growth(b) - growth(a);
}

function needsDraft({ before, after, isInPlace, changes }: Written): boolean {
  const keepsContent = changes.every((it) => it === "permissions");
  return !after.isDirectory() && (!before || !(isInPlace || keepsContent));
}

async function writeDraft({ after }: Written, draft: string): Promise<void> {
  if (after.isSymbolicLink()) {
    await fs.symlink(await fs.readlink(onDisk(after.copy), "buffer"), onDisk(draft));
  } else {
    await fs.copyFile(onDisk(after.copy), onDisk(draft), fs.constants.COPYFILE_EXCL);
    if (after.movedFrom) await copyAttributes(after.movedFrom, after.copy, draft);
    await flush(draft);
  }
  await setRights(draft, after);
  await setTimes(draft, after);
}

/** A real rename would keep the file's extended attributes, and its ACL as the program left it. */
async function copyAttributes(original: string, copy: string, draft: string): Promise<void> {
  for (const [from, which] of [
    [original, "--archive"],
    [copy, "--preserve=mode"],
  ] as const) {
    await unlock(draft);
    await runTool("cp", [which, "--attributes-only", "--", from, draft]);
  }
}

/** It writes over the old content before it cuts, so that an append never endangers what was there. */
async function changeInPlace({ path, after, changes }: Written): Promise<void> {
  if (changes[0] !== "permissions") {
    if (after.isFile()) await rewrite(path, after);
    await setTimes(path, after);
  }
  await setRights(path, after);
}

async function rewrite(path: string, { copy, size }: Written["after"]): Promise<void> {
  await unlock(path);
  const file = await fs.open(onDisk(path), fs.constants.O_WRONLY | fs.constants.O_NOFOLLOW);
  try {
    await fs.writeFile(file, createReadStream(onDisk(copy)));
    await file.truncate(size);
    await file.sync();
  } finally {
    await file.close();
  }
}

/** Each folder is listed before what it holds. */
async function remove(differences: Difference[]): Promise<void> {
  for (const { path, before } of differences) if (before?.isDirectory()) await unlock(path);
  for (const { path, before } of differences.toReversed())
    await (before?.isDirectory() ? fs.rmdir(onDisk(path)) : fs.unlink(onDisk(path)));
}

/**
 * Lets the owner write to what is read-only, as the program must have done to change it. Returns
 * the mode that it had, if that was needed.
 */
async function unlock(path: string): Promise<number | undefined> {
  const { mode, uid } = await fs.lstat(onDisk(path));
  if (mode & 0o200 || uid === 0 || uid !== process.getuid?.()) return undefined;
  await fs.chmod(onDisk(path), mode | 0o200);
  return mode;
}

async function setRights(path: string, wanted: Stats): Promise<void> {
  const now = await fs.lstat(onDisk(path));
  if (now.uid !== wanted.uid || now.gid !== wanted.gid)
    await fs.lchown(onDisk(path), wanted.uid, wanted.gid);
  if (!now.isSymbolicLink()) await fs.chmod(onDisk(path), wanted.mode);
}

function setTimes(path: string, { atimeMs, mtimeMs }: Stats): Promise<void> {
  return fs.lutimes(onDisk(path), atimeMs / 1000, mtimeMs / 1000);
}

async function flush(path: string): Promise<void> {
  const file = await fs.open(onDisk(path), "r");
  await file.sync().finally(() => file.close());
}

function pathOf({ path }: Difference): string {
  return path;
}
