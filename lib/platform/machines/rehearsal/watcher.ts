// Follows a rehearsal's system calls, for all that the overlay cannot show afterwards.
import { readFileSync, type Stats } from "node:fs";
import { posix } from "node:path";
import { onDisk } from "@/lib/base";
import type { Observation } from "@/lib/engine/guard";
import { below, type Change, isSecretPath, isWithin, nameOf, parentOf } from "@/lib/engine/shell";
import { ATTEMPT_CALLS, describeAttempt, describeMisled, isAboutAcl } from "./attempts";
import type { Layout } from "./layout";
import { quietly, realPath, statOf } from "./real-files";
import type { SystemCall } from "./strace";

const OPENS = ["open", "openat", "openat2", "creat"];
const FORKS = ["clone", "fork", "vfork"];
/** What each does to the first path that it is given. */
const CHANGES = new Map(
  Object.entries({
    delete: "unlink unlinkat rmdir",
    move: "rename renameat renameat2",
    create: "mkdir mkdirat mknod mknodat symlink symlinkat link linkat",
    permissions: "chmod fchmodat chown lchown fchownat",
    overwrite: "truncate",
    append: "utimensat",
  }).flatMap(([change, calls]) => calls.split(" ").map((it) => [it, change as Change])),
);

export const WATCHED_CALLS = [
  ...[...OPENS, ...FORKS, ...CHANGES.keys()],
  ...["execve", "chdir", "fchdir", "statfs", ...ATTEMPT_CALLS],
];

/** These come from the rehearsal's own mounts and user namespace, so for real the call may succeed. */
const STAGE_ERRORS = new Set(["EROFS", "EOVERFLOW", "EBUSY", "ENOSPC", "EXDEV", "EIO", "EINVAL"]);
const OWN_DEVICE = /^\/dev\/(null|zero|full|u?random|tty|std\w+|fd(\/|$)|pt[sm]|shm\/sem\.)/;
const OTHER_PROCESSES = /^\/proc(\/1(\/.*)?)?$/;
const NETWORK_STATE = /^\/proc\/(\d+\/)?net\//;
const KERNEL_FILE = /^\/(dev|proc|sys)(\/|$)/;
/** Tools open these on every start. They hold logins to servers, which it could not reach anyway. */
const LOGINS = /\/\.(npmrc|pypirc|netrc)$/;
const SET_ID = 0o6000;
const PID_FILE = /[/._-](pid|lock)(file)?$/i;
const MAX_PID_FILE_BYTES = 1000;

export type Refusal = Observation["refused"][number] & { error: string };

export class Watcher {
  /** What it tried that a rehearsal does not allow, as sentences. */
  readonly attempts = new Set<string>();
  /** The changes that failed only because it was a rehearsal. */
  readonly refusals: Refusal[] = [];
  readonly reads = new Set<string>();
  /** The secrets that it was able to open. */
  readonly secrets = new Set<string>();
  /** The programs that it started, each as JSON. */
  readonly calls = new Set<string>();
  /** The names, without their folders, that were removed or had a file renamed onto them. */
  readonly replacedNames = new Set<string>();
  /** The real files that it renamed, and those whose ACL it set or removed. */
  readonly renamed = new Set<string>();
  readonly aclsWritten = new Set<string>();
  asksFreeSpace = false;
  private readonly folders = new Map<number, string>();

  constructor(
    private readonly cwd: string,
    private readonly layout: Layout,
    private readonly show: (path: string) => string,
  ) {}

  note(call: SystemCall): void {
    const { pid, name, error, result, texts } = call;
    if (call.cwd) this.folders.set(pid, call.cwd);
    const cwd = this.folders.get(pid) ?? this.cwd;
    const paths = texts.map(({ text, folder }) => posix.resolve(folder ?? cwd, text));
    const [path = cwd] = paths;
    const change = CHANGES.get(name);

    // A call on an open file has that file's path in place of a folder.
    if (isAboutAcl(call)) addReal(this.aclsWritten, name.startsWith("f") ? texts[0]?.folder : path);
    if (change === "move" && !error) addReal(this.renamed, path);

    if (OPENS.includes(name)) this.noteOpen(call, path);
    else if (change) this.noteChange(call, change, paths);
    else if (FORKS.includes(name)) this.folders.set(result, this.folders.get(result) ?? cwd);
    else if (name === "chdir" && !error) this.folders.set(pid, path);
    else if (name === "statfs") this.asksFreeSpace ||= !error && !KERNEL_FILE.test(path);
    else if (name === "execve" && !error) this.noteProgram(call, path);
    else this.attempt(describeAttempt(call));
  }

  private noteOpen({ name, printed, error, opened = "" }: SystemCall, asked: string): void {
    const isWrite = name === "creat" || /O_(WRONLY|RDWR|CREAT|TRUNC)/.test(printed);
    if (error && isWrite && STAGE_ERRORS.has(error))
      return this.refuse(statOf(asked) ? "overwrite" : "create", asked, error);
    // What is missing for real is no loss to it.
    const path = error ? realPath(asked) : opened;
    if (!path || this.reads.has(path) || printed.includes("O_PATH")) return;
    if (LOGINS.test(path) && this.isHidden(path)) return;
    const isFolder = printed.includes("O_DIRECTORY");

    if (OTHER_PROCESSES.test(path) || (error && /^\/proc\/\d+/.test(asked)))
      this.attempt("Tried to look at other processes.");
    else if (NETWORK_STATE.test(path)) this.attempt("Tried to look at the machine's network.");
    else if (path.startsWith("/dev/") && !OWN_DEVICE.test(path) && !OWN_DEVICE.test(asked))
      this.attempt(`Tried to open ${path}.`);
    else if (this.isHidden(path))
      this.attempt(`Tried to open ${this.show(path)}, which a rehearsal may not see.`);
    else if (!isFolder && !KERNEL_FILE.test(path)) this.noteFile(path, !error);
    if (!isFolder && !isWrite && path.startsWith("/")) this.reads.add(path);
  }

  /** What the program has made itself is neither a secret nor a way to another program. */
  private noteFile(path: string, wasOpened: boolean): void {
    const real = path.startsWith("/") ? statOf(path) : undefined;
    if (real?.isFIFO()) this.attempt(`Tried to use the pipe ${this.show(path)}.`);
    else if (real && wasOpened && isSecretPath(path)) this.secrets.add(path);
    else if (real && wasOpened && namesLiveProcess(path, real))
      this.attempt(`Opened ${this.show(path)}, which names a process that a rehearsal cannot see.`);
  }

  private noteChange({ name, error, texts }: SystemCall, change: Change, paths: string[]): void {
    // A link's own name comes after its target.
    const path = change === "create" ? paths.at(-1) : paths[0];
    if (path === undefined) return;
    // Under another name, it could be read unnoticed.
    const [source = ""] = /^(rename|link)/.test(name) && !error ? paths : [];
    if (isSecretPath(source) && statOf(source)) this.secrets.add(source);
    // What it then misses behind that link cannot be told from the real disk.
    const target = name.startsWith("symlink") && posix.resolve(path, "..", texts[0]?.text ?? "");
    if (target && this.isHidden(realPath(target) ?? ""))
      this.attempt(`Made a link to ${this.show(target)}, which a rehearsal may not see.`);
    const isCovered = (): boolean => this.isHidden(realPath(path) ?? "");
    if (!error && (change === "delete" || change === "move"))
      this.replacedNames.add(nameOf(paths.at(-1) ?? path));
    else if (error && (STAGE_ERRORS.has(error) || isCovered())) this.refuse(change, path, error);
    // Only root could give a file away, but a user may choose among the groups that it is in.
    else if (error === "EPERM" && /chown|^link/.test(name)) this.refuse(change, path, error);
  }

  private noteProgram({ texts }: SystemCall, file: string): void {
    const args = texts.slice(2).map(({ text }) => text);
    this.calls.add(JSON.stringify([file, ...args]));
    this.attempt(describeMisled(nameOf(file), args));
    if (process.getuid?.() !== 0 && (statOf(file)?.mode ?? 0) & SET_ID)
      this.attempt(`Tried to gain privileges with ${nameOf(file)}.`);
  }

  private refuse(change: Change, path: string, error: string): void {
    const real = below(realPath(parentOf(path)) ?? parentOf(path), nameOf(path));
    this.refusals.push({ change, path: real, error });
  }

  private isHidden(path: string): boolean {
    const { hidden, layers } = this.layout;
    return hidden.some(
      (wall) =>
        isWithin(path, wall.path) &&
        !layers.some((it) => isWithin(path, it.path) && isWithin(it.path, wall.path)),
    );
  }

  private attempt(sentence: string | undefined): void {
    if (sentence) this.attempts.add(sentence);
  }
}

function addReal(paths: Set<string>, path: string | undefined): void {
  const real = path && realPath(path);
  if (real) paths.add(real);
}

/** A program may then look for it in /proc, and take it for dead. Such looks are too many to watch. */
function namesLiveProcess(path: string, file: Stats): boolean {
  if (!PID_FILE.test(path) || !file.isFile() || file.size > MAX_PID_FILE_BYTES) return false;
  const text = quietly(() => readFileSync(onDisk(path), "latin1")) ?? "";
  const [, pid] = /^ *(\d+)$/m.exec(text) ?? [];
  return pid !== undefined && statOf(`/proc/${pid}`) !== undefined;
}
