// Access control lists. A file's mode shows its list's mask as the group's rights, so the mode alone would open it to the group.
import { nameFromBytes } from "@/lib/base";

/** With these, getfacl prints only the files that have a list, by full path and with numeric ids. */
export const GETFACL_OPTIONS = ["-pnsPE", "--"];

/** A new file inherits entries from its folder, so they are cleared first. The list comes next. */
export const SETFACL_OPTIONS = ["--remove-all", "--set"];

/** By path, each list as `setfacl --set` takes it. */
export function parseAcls(printed: Buffer): Map<string, string> {
  const blocks = printed.toString("latin1").matchAll(/^# file: ([^\n]*)\n([^]*?)\n\n/gm);
  return new Map(
    Array.from(blocks, ([, name = "", lines = ""]) => {
      const entries = lines.split("\n").filter((line) => !line.startsWith("#"));
      return [nameFromBytes(Buffer.from(unescape(name), "latin1")), entries.join()];
    }),
  );
}

/** The list that says no more than the mode does. */
export function plainAcl(mode: number): string {
  const entries = ["user", "group", "other"].map(
    (who, at) => `${who}::${(mode >> (6 - 3 * at)) & 7}`,
  );
  return entries.join();
}

function unescape(name: string): string {
  return name.replace(/\\(\\|[0-7]{3})/g, (_, code: string) =>
    code === "\\" ? code : String.fromCharCode(parseInt(code, 8)),
  );
}
