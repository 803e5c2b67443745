// All that keeping and restoring ask of a machine. A `copy` is always a file in Belay's data folder.
import type { Found, KeptFile } from "./entry";

/**
 * What keeps Belay's user from undoing a change in full, gravest first: it cannot read a file, write
 * to its folder, or give it back to its owner. Undo never uses sudo.
 */
export const BARRIERS = ["unreadable", "unwritable", "foreign"] as const;
export type Barrier = (typeof BARRIERS)[number];

/** A file up to this size is copied whole. A larger one ends where it did, as a log keeps growing. */
export const WHOLE_FILE_BYTES = 8 * 2 ** 20;

export interface Files {
  /** The worst barrier among the paths, or undefined if all can be restored. */
  findBarrier(places: { path: string }[]): Promise<Barrier | undefined>;
  isNearlyFull(path: string): Promise<boolean>;
  /** `signal` ends what is under way. */
  open(signal?: AbortSignal): Promise<OpenFiles>;
}

/** What tells a distant machine from others, and how far its clock is ahead of Belay's. */
export interface Origin {
  address: string;
  hostKey: string;
  aheadMs: number;
}

export interface OpenFiles {
  /** How many files to work on at once. Calls that are made together share a round trip. */
  width: number;
  origin?: Origin;
  /** Why the machine is no longer reached. From then on, every call fails. */
  outage(): string | undefined;
  close(): void;

  /** Undefined if nothing is there. Does not follow a link. */
  lookAt(path: string): Promise<Found | undefined>;
  realPath(folder: string): Promise<string>;
  names(folder: string): Promise<string[]>;
  /** Of those that have one, by path. Throws if one has, and getfacl is not installed. */
  aclsOf(paths: string[]): Promise<Map<string, string>>;
  sha256(path: string): Promise<string>;
  copyOut(file: KeptFile, copy: string): Promise<void>;

  /** Makes a file, link, pipe or device under a passing name, which is free. */
  makeDraft(draft: string, file: KeptFile, copy: string): Promise<void>;
  linkDraft(draft: string, existing: string): Promise<void>;
  makeFolder(path: string, mode?: number): Promise<void>;
  /** Writes into the file that is there `now`. The contents may wait at `draft` until they are whole. */
  overwrite(now: Found, file: KeptFile, copy: string, draft: string): Promise<void>;
  /** Sets the mode, ACL and times, and the owner as far as the user may. */
  setMetadata(path: string, file: KeptFile): Promise<void>;
  /** To a name that is free. */
  duplicate(from: string, to: string): Promise<void>;
  /** To a name that is free, on any disk. */
  move(from: string, to: string): Promise<void>;
  /** Over what is there, in one step. */
  replace(from: string, to: string): Promise<void>;
  /** Anything but a folder. It need not exist. */
  remove(path: string): Promise<void>;
  removeEmptyFolder(path: string): Promise<void>;
  /** Waits until these plain files, and the folders that hold them, would outlast a power cut. */
  flush(files: string[], folders: string[]): Promise<void>;
}
