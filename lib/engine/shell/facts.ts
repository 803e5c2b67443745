/** A file, folder or link. Links are described, never followed. */
export interface Entry {
  /** Spelled as on the disk, which matters where names ignore case. */
  path: string;
  type: "file" | "folder" | "link" | "device" | "other";
  bytes: number;
  modifiedMs: number;
  hardLinks: number;
  /** Stays the same when the file is renamed. */
  inode: number;
  /** The user's number. Missing for what a command has yet to make. */
  owner?: number;
  /** What a link points to. */
  target?: string;
}

/** `hidden` means that the host would not say, which is never the same as `missing`. */
export type Absence = "missing" | "hidden";

export interface Tree {
  /** Everything below the root, each folder before its contents. */
  entries: Entry[];
  /** Why `entries` is not everything. */
  gap?: "limit" | "hidden";
}

export interface Links {
  links: Entry[];
  /** The folders that could not be listed. */
  closed: string[];
  /** Whether the folder is too large to search to the bottom. */
  isCut: boolean;
}

export interface Listing {
  argv: string[];
  cwd: string;
  input: string;
  /** Added to the host's environment. */
  env: Record<string, string>;
  timeoutMs: number;
  maxBytes: number;
  /** A host may hand the start of the output to this, and not return it. False ends the program. */
  onOutput?(piece: string): boolean;
  /** Makes the error from the start of a failed program's standard error. Else it is the first line. */
  explain?(complaint: string): string;
}

export interface ListingResult {
  output: string;
  /** Why `output` may be incomplete. */
  error?: string;
}

export interface Space {
  /** What an ordinary user may still write. */
  freeBytes: number;
  usedBytes: number;
}

/** What the guard may ask of a machine. No call changes anything, and none is cached. */
export interface HostFacts {
  /** The environment that commands run in. */
  env: Readonly<Record<string, string | undefined>>;
  /** A variable that `env` lacks is then unknown. One that it lists as undefined is unset. */
  isEnvPartial?: boolean;
  /** The host's clock, in milliseconds. */
  now(): Promise<number>;
  stat(paths: string[]): Promise<(Entry | Absence)[]>;
  /** The names in each folder. */
  names(folders: string[]): Promise<(string[] | Absence)[]>;
  walk(folder: string, maxEntries: number): Promise<Tree>;
  /** Only the links below a folder, which takes far less than a walk. It skips `lost+found`. */
  links?(folder: string): Promise<Links>;
  /** The text of Linux's `/proc/self/mountinfo`. Undefined if it cannot be read. */
  mountTable?(): Promise<string | undefined>;
  /** Undefined unless the path is a readable text file within the size. */
  readText(path: string, maxBytes: number): Promise<string | undefined>;
  /** Runs a program without a shell. The guard passes only calls that cannot write. */
  list(listing: Listing): Promise<ListingResult>;
  /** Whether the `find` that `list` runs has `-printf`. */
  hasGnuFind?(): Promise<boolean>;
  /** Undefined if the host cannot tell, has no such service, or it is starting or stopping. */
  serviceState?(name: string): Promise<"active" | "inactive" | undefined>;
  /** The disk that holds the path. Undefined if it cannot be measured. */
  space?(path: string): Promise<Space | undefined>;
  /** Why a look so far went unanswered. What it would have shown may be missing from any answer. */
  outage?(): string | undefined;
  /** The same machine as root sees it, where Belay may look with that privilege. */
  root?: HostFacts;
}
