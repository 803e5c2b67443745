// Reads the files that a diff needs, if the rules let anyone read them, and edits their text with sed.
import { formatBytes } from "@/lib/base";
import { type Disk, isKnown, type SedEdit } from "@/lib/engine/shell";
import { remembering } from "../readable";

export const MAX_FILE_BYTES = 256_000;
export const TOO_LARGE = `it is larger than ${formatBytes(MAX_FILE_BYTES)}`;
const SED_TIMEOUT_MS = 2000;
/** A script that loops can double its text until the machine has no memory left. */
const WITH_LITTLE_MEMORY = ["sh", "-c", 'ulimit -v 500000 2>/dev/null; exec "$@"', "sh"];
const LOCALE = /^(LANG|LC_[A-Z]+)$/;

/** Its message says why a file has no diff, and follows "as". */
export class NoDiff extends Error {}

export interface Texts {
  /** Throws if nothing of the file may be shown. */
  requireShowable(path: string): Promise<void>;
  /** Empty for a file that does not exist yet. */
  today(path: string): Promise<string>;
  edit(text: string, sed: SedEdit): Promise<string>;
  /** All that `today` has read. */
  opened: string[];
}

/** `mayReadAsRoot` is for a command that uses sudo itself. */
export function openTexts(
  disk: Disk,
  mayRead: (path: string) => Promise<boolean>,
  mayReadAsRoot?: (path: string) => Promise<boolean>,
): Texts {
  const opened: string[] = [];
  async function requireShowable(path: string): Promise<void> {
    if (!(await mayRead(path))) throw new NoDiff("it is secret, or the rules restrict reading it");
  }

  async function read(path: string, view: Disk): Promise<string | undefined> {
    const { node, absence } = await view.resolve(path, true);
    if (!node) return absence === "hidden" ? undefined : "";
    if (node.bytes > MAX_FILE_BYTES) throw new NoDiff(TOO_LARGE);
    return view.facts.readText(node.path, MAX_FILE_BYTES);
  }

  const today = remembering(async (path) => {
    await requireShowable(path);
    let text = await read(path, disk);
    if (text === undefined && disk.facts.root && (await mayReadAsRoot?.(path)))
      text = await read(path, disk.asRoot());
    if (text === undefined) throw new NoDiff("it is not text, or Belay cannot read it");
    opened.push(text);
    return text;
  });

  async function edit(input: string, { argv, env }: SedEdit): Promise<string> {
    const locale = Object.entries(env).filter(([name]) => LOCALE.test(name));
    if (!argv || ![...argv, ...locale.flat()].every(isKnown))
      throw new NoDiff("Belay cannot try this sed call on one file alone");
    const { output, error } = await disk.facts.list({
      argv: [...WITH_LITTLE_MEMORY, ...argv],
      env: Object.fromEntries(locale),
      ...{ cwd: "/", input, timeoutMs: SED_TIMEOUT_MS, maxBytes: MAX_FILE_BYTES },
      explain: (complaint) =>
        /(illegal|unrecognized) option/.test(complaint) ? "it is not GNU sed" : "",
    });
    if (error) throw new NoDiff(`a trial of sed failed (${error})`);
    return output;
  }

  return { requireShowable, today, edit, opened };
}
