// Access control lists. A file's mode shows its list's mask as the group's rights, so the mode alone would open it to the group.
import { nameFromBytes } from "@/lib/base";

/** A line of `ls -l` whose mode ends in a plus sign. It captures the path. */
const MARKED_BY_LS = /^[-a-zA-Z]{10}\+[^/\n]*(.*)/m;

/**
 * For `sh -c`. Prints the list of each named file that has one, by full path and with numeric ids.
 * Without getfacl, the plus sign of `ls` still shows that there is one. On macOS a list has no mask.
 */
export const PRINT_ACLS = `command -v getfacl >/dev/null && exec getfacl -pnsPE -- "$@"
[ "$(uname)" = Linux ] && ls -ldnq -- "$@" | grep '^..........+'`;

/** A new file inherits entries from its folder, so they are cleared first. The list comes next. */
export const SETFACL_OPTIONS = ["--remove-all", "--set"];

/** From what `PRINT_ACLS` printed: by path, each list as `setfacl --set` takes it. */
export function parseAcls(printed: Buffer): Map<string, string> {
  const marked = MARKED_BY_LS.exec(printed.toString());
  if (marked) throw new Error(`${marked[1]} has an ACL, and its host lacks the acl package`);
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
