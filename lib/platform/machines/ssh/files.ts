// The files of another machine, through bash and coreutils.
import { readFile, stat } from "node:fs/promises";
import { BelayError, groupBy, nameFromBytes } from "@/lib/base";
import { NEARLY_FULL } from "../disk";
import { parseAcls, PRINT_ACLS, SETFACL_OPTIONS } from "../kept/acls";
import { describeDevice } from "../kept/device";
import { diskOf, type Found, isUntouched, type KeptFile, kindOf } from "../kept/entry";
import { type Files, type OpenFiles, type Origin, WHOLE_FILE_BYTES } from "../kept/files";
import { inWaves } from "../kept/waves";
import { findRemoteBarrier } from "./barrier";
import type { SshTarget } from "./client";
import { lookAtAll } from "./file-looks";
import { type Done, escapeBytes, FileShell, type Job, word } from "./file-shell";
import { measureDisk } from "./load";

/** Contents up to this size travel within the script, which spares the host three processes. */
const INLINE_BYTES = 16_384;
const CLOCK_READINGS = 3;

export function sshFiles(target: SshTarget): Files {
  return {
    findBarrier: (places) => findRemoteBarrier(target, places),
    async isNearlyFull(path) {
      const disk = await measureDisk(target, path);
      return !!disk && disk.freeBytes < (disk.freeBytes + disk.usedBytes) * NEARLY_FULL;
    },
    async open(signal) {
      const shell = new FileShell(target, signal);
      try {
        const problem = await shell.connect();
        if (problem) throw new BelayError("unavailable", problem);
        const files = new RemoteFiles(shell, target);
        await files.readClock();
        return files;
      } catch (error) {
        shell.close();
        throw error;
      }
    },
  };
}

/** A tool with its options, and one path to give it. */
type Call = [tool: string, path: string];

class RemoteFiles implements OpenFiles {
  readonly width = 1000;
  readonly origin: Origin;
  private readonly look: (path: string) => Promise<Found | "missing" | "hidden">;
  private readonly job: (job: Job) => Promise<Done>;
  private readonly call: (call: Call) => Promise<boolean>;

  constructor(
    private readonly shell: FileShell,
    { address, hostKey }: SshTarget,
  ) {
    this.origin = { address, hostKey, aheadMs: 0 };
    this.look = shell.gathering(lookAtAll);
    this.job = shell.gathering((jobs, run) => run(jobs));
    this.call = shell.gathering(callTogether);
  }

  /** An answer's way back makes it err low, so a file in doubt counts as newer. The best of a few. */
  async readClock(): Promise<void> {
    const readings: number[] = [];
    while (readings.length < CLOCK_READINGS)
      readings.push(Number(await this.run("date +%s%3N")) - Date.now());
    if (readings.some(Number.isNaN)) throw new Error(`${this.origin.address} has no GNU date`);
    this.origin.aheadMs = Math.max(...readings);
  }

  outage(): string | undefined {
    return this.shell.outage;
  }

  close(): void {
    this.shell.close();
  }

  async lookAt(path: string): Promise<Found | undefined> {
    const found = await this.look(path);
    if (found === "hidden") throw this.unreadable(path);
    return found === "missing" ? undefined : found;
  }

  realPath(folder: string): Promise<string> {
    return this.run(`cd -P -- ${word(folder)} && printf %s "$PWD" && cd /`);
  }

  async names(folder: string): Promise<string[]> {
    const said = await this.run(`cd -- ${word(folder)} && printf '%s\\0' * && cd /`);
    return said.split("\0").filter(Boolean);
  }

  async aclsOf(paths: string[]): Promise<Map<string, string>> {
    const words = paths.map(word).join(" ");
    const script = `printf '%s\\0' ${words} | xargs -0 sh -c ${word(PRINT_ACLS)} sh`;
    // It fails if one file has gone meanwhile, and still prints the others.
    return parseAcls((await this.job({ script })).output);
  }

  async sha256(path: string): Promise<string> {
    return (await this.run(`[[ -f ${word(path)} ]] && sha256sum < ${word(path)}`)).slice(0, 64);
  }

  async copyOut({ path, bytes }: KeptFile, copy: string): Promise<void> {
    const most = Math.max(bytes, WHOLE_FILE_BYTES);
    const script = `[[ -f ${word(path)} ]] && head -c ${most} -- ${word(path)}`;
    if (!(await this.job({ script, into: copy })).isOk) throw this.unreadable(path);
  }

  async makeDraft(draft: string, file: KeptFile, copy: string): Promise<void> {
    const [name, kind] = [word(draft), kindOf(file)];
    if (kind === "file") await this.upload(draft, copy);
    else if (kind === "link")
      await this.draft(draft, `ln -sT -- ${word(file.target ?? "")} ${name}`);
    else if (kind === "pipe") await this.draft(draft, `mkfifo -- ${name}`);
    else await this.draft(draft, `mknod -- ${name} ${describeDevice(file, "linux").join(" ")}`);
  }

  linkDraft(draft: string, existing: string): Promise<void> {
    return this.draft(draft, `ln -PT -- ${word(existing)} ${word(draft)}`);
  }

  async makeFolder(path: string, mode?: number): Promise<void> {
    if (mode === undefined) await this.run(`(umask $usual_umask; mkdir -- ${word(path)})`);
    else await this.run(`mkdir -m ${octal(mode)} -- ${word(path)}`);
  }

  /** In two steps, so that a lost connection leaves no half of a file. */
  async overwrite(now: Found, file: KeptFile, copy: string, draft: string): Promise<void> {
    const [from, to] = [word(draft), word(file.path)];
    try {
      await this.upload(draft, copy);
      if (!isUntouched(now, await this.lookAt(file.path)))
        throw new Error(`${file.path} has changed meanwhile`);
      // With its time, or else the next attempt would take it for someone's newer work.
      await this.run(`cat -- ${from} >| ${to} && ${touch("-m", file.modifiedMs)} -- ${to}`);
    } finally {
      await this.remove(draft);
    }
  }

  async setMetadata(path: string, file: KeptFile): Promise<void> {
    const { uid, gid, mode, modifiedMs, accessedMs = modifiedMs } = file;
    // Only root can give a file to another user, but a member can still give it to the group.
    if (!(await this.call([`chown -h +${uid}:+${gid}`, path])))
      await this.call([`chgrp -h +${gid}`, path]);
    const tools =
      accessedMs === modifiedMs
        ? [touch("", modifiedMs)]
        : [touch("-m", modifiedMs), touch("-a", accessedMs)];
    // After the owner, as changing that clears the set-user-ID bit.
    if (kindOf(file) !== "link") tools.push(`chmod ${octal(mode)}`);
    const outcomes = await Promise.all(tools.map((tool) => this.call([tool, path])));
    if (outcomes.includes(false)) throw new Error(`the mode or time of ${path} cannot be set`);
    if (
      file.acl &&
      !(await this.call([`setfacl ${SETFACL_OPTIONS.join(" ")} ${word(file.acl)}`, path]))
    )
      throw new Error(`the ACL of ${path} cannot be set`);
  }

  async duplicate(from: string, to: string): Promise<void> {
    await this.run(`cat -- ${word(from)} > ${word(to)}`);
  }

  async move(from: string, to: string): Promise<void> {
    const name = word(from);
    // Some versions of `mv -n` report success when they decline.
    await this.run(`mv -nT -- ${name} ${word(to)} && [[ ! -e ${name} && ! -L ${name} ]]`);
  }

  async replace(from: string, to: string): Promise<void> {
    await this.run(`mv -fT -- ${word(from)} ${word(to)}`);
  }

  async remove(path: string): Promise<void> {
    if (!(await this.call(["rm -f", path]))) throw new Error(`${path} cannot be removed`);
  }

  async removeEmptyFolder(path: string): Promise<void> {
    await this.run(`rmdir -- ${word(path)}`);
  }

  async flush(_files: string[], folders: string[]): Promise<void> {
    const found = await inWaves(folders, this.width, this.look);
    const byDisk = new Map(
      found.flatMap((it) => (typeof it === "string" ? [] : [[diskOf(it.identity), word(it.path)]])),
    );
    // Before coreutils 8.24, there is only the flush of every disk.
    if (byDisk.size > 0) await this.run(`sync -f -- ${[...byDisk.values()].join(" ")} || sync`);
  }

  private async upload(draft: string, copy: string): Promise<void> {
    const [name, { size }] = [word(draft), await stat(copy)];
    if (size <= INLINE_BYTES)
      return this.draft(draft, `printf -- '${escapeBytes(await readFile(copy))}' > ${name}`);
    // What cannot be written, as on a full disk, must still be read.
    const script = `head -c ${size} | { cat > ${name} || { cat >/dev/null; false; }; }`;
    return this.draft(draft, script, { path: copy, bytes: size });
  }

  /** The shell removes the drafts that are left when it ends. */
  private async draft(path: string, script: string, input?: Job["input"]): Promise<void> {
    await this.run(`drafts+=(${word(path)}); ${script}`, input);
  }

  private async run(script: string, input?: Job["input"]): Promise<string> {
    const { isOk, output } = await this.job({ script, input });
    if (!isOk) throw new Error(`a step failed on ${this.origin.address}`);
    return nameFromBytes(output);
  }

  private unreadable(path: string): Error {
    return new Error(`${path} cannot be read on ${this.origin.address}`);
  }
}

/** One process for all the paths of a tool. If that fails, each is tried alone to tell which. */
async function callTogether(
  calls: Call[],
  run: (jobs: Job[]) => Promise<Done[]>,
): Promise<boolean[]> {
  const jobOf = (tool: string, some: Call[]): Job => ({
    script: `${tool} -- ${some.map(([, path]) => word(path)).join(" ")}`,
  });
  const groups = [...groupBy(calls, ([tool]) => tool)];
  const together = await run(groups.map(([tool, some]) => jobOf(tool, some)));
  const doubtful = groups.flatMap(([, some], index) => (together[index]?.isOk ? [] : some));
  const alone = doubtful.length > 0 ? await run(doubtful.map((it) => jobOf(it[0], [it]))) : [];
  const failed = new Set(doubtful.filter((_, index) => !alone[index]?.isOk));
  return calls.map((it) => !failed.has(it));
}

function touch(which: "" | "-a" | "-m", ms: number): string {
  return `touch -h ${which} -d @${(ms / 1000).toFixed(6)}`;
}

/** With fewer than five digits, a folder would keep a set-group-ID bit that it inherited. */
function octal(mode: number): string {
  return (mode & 0o7777).toString(8).padStart(5, "0");
}
