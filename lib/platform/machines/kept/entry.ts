import { constants } from "node:fs";
import { join } from "node:path";
import { z } from "zod";

/** What stood at a path. A stored format: lists from release 0.1.0 lack folders and most optional fields. */
export const keptFileSchema = z.object({
  path: z.string(),
  bytes: z.number(),
  /** With the bits that give its type. */
  mode: z.number(),
  uid: z.number(),
  gid: z.number(),
  modifiedMs: z.number(),
  accessedMs: z.number().optional(),
  /** Its access control list, if it has one or would inherit one. */
  acl: z.string().optional(),
  /** For a link. */
  target: z.string().optional(),
  /** "device:inode", which hard links share. */
  identity: z.string().optional(),
  hardLinks: z.number().optional(),
  /** The number of a device file. */
  device: z.number().optional(),
  /** A plain file's copy is named by its place in the list, or by this place of another of its names. */
  copy: z.number().optional(),
  /** The command renames it. With `isCopied` it then deletes or overwrites it, so other entries hold it too. */
  move: z.object({ from: z.string(), to: z.string(), isCopied: z.boolean() }).optional(),
});

export type KeptFile = z.output<typeof keptFileSchema>;
export type KeptMove = KeptFile & Required<Pick<KeptFile, "move">>;

/** What stands at a path now. */
export type Found = KeptFile & { identity: string; hardLinks: number; changedMs: number };

type Kind = "file" | "folder" | "link" | "pipe" | "socket" | "block device" | "character device";

const KINDS = new Map<number, Kind>([
  [constants.S_IFDIR, "folder"],
  [constants.S_IFLNK, "link"],
  [constants.S_IFIFO, "pipe"],
  [constants.S_IFSOCK, "socket"],
  [constants.S_IFBLK, "block device"],
  [constants.S_IFCHR, "character device"],
]);

export function kindOf({ mode }: Pick<KeptFile, "mode">): Kind {
  return KINDS.get(mode & constants.S_IFMT) ?? "file";
}

export function copyOf(folder: string, file: KeptFile, index: number): string {
  return join(folder, String(file.copy ?? index));
}

export function diskOf(identity: string): string {
  return identity.slice(0, identity.indexOf(":"));
}

/** Whether type, size and time agree. */
export function looksAlike(now: KeptFile, file: KeptFile): boolean {
  return (
    kindOf(now) === kindOf(file) &&
    (kindOf(now) === "folder" || now.bytes === file.bytes) &&
    Math.abs(now.modifiedMs - file.modifiedMs) < 1
  );
}

/** Whether two looks at a path found the same. */
export function isUntouched(then: Found | undefined, now: Found | undefined): boolean {
  return then && now ? then.identity === now.identity && looksAlike(now, then) : then === now;
}

/** The path, and each folder above it. */
export function* upFrom(path: string): Generator<string> {
  for (let end = path.length; end > 0; end = path.lastIndexOf("/", end - 1))
    yield path.slice(0, end);
}

export function isInAny(path: string, roots: ReadonlySet<string>): boolean {
  return roots.size > 0 && [...upFrom(path)].some((it) => roots.has(it));
}
