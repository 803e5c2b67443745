import { formatBytes, formatNumber, plural } from "@/lib/base";
import { type Change, type Effect, isHarmless, LOSSES, ofKind } from "@/lib/engine/shell";
import { describeAction } from "./action-words";
import type { Verdict } from "./assessment";
import { extentOf, type FileChange } from "./changes";
import { type Case, firstAndMore } from "./concern";
import { VERBS } from "./path-rules";

/** Weightiest first. */
const HEADLINES: [Change, string][] = [
  ["delete", "Deletes"],
  ["overwrite", "Overwrites"],
  ["move", "Moves"],
  ["convert", "Compresses or expands"],
  ["permissions", "Changes the permissions of"],
  ["append", "Writes to"],
  ["create", "Creates"],
];
export const MAX_CLAUSES = 4;
/** "4 of 6 files" is left as "4 files" in a folder that holds more than this. */
const MAX_COUNTED = 5000;

export const CANNOT_TELL = "Belay cannot tell what this does";

/** The effect in plain words, to be read first. `isCut`: a denial did not wait for the listing. */
export async function summarize(theCase: Case, verdict: Verdict, isCut: boolean): Promise<string> {
  const { effects, changes, show } = theCase;
  if (!isCut && effects.every(isHarmless)) return onlyReads(effects);
  const isRelocation = changes.has("move") || changes.has("convert");
  const clauses = new Set<string>();
  for (const [kind, headline] of changes.all.length > 0 ? HEADLINES : []) {
    const met = changes.of(kind);
    const isImplied = kind === "create" && isRelocation && met.length <= changes.all.length / 2;
    if (met.length > 0 && !isImplied) clauses.add(`${headline} ${await describe(met, theCase)}`);
  }
  for (const action of ofKind(effects, "act")) clauses.add(describeAction(action, theCase));
  const secrets = ofKind(effects, "secret").map(({ what }) => show(what));
  if (secrets.length > 0) clauses.add(`Reads secrets: ${firstAndMore(secrets)}`);

  const shown = [...clauses].slice(0, MAX_CLAUSES);
  if (clauses.size > MAX_CLAUSES) shown.push(plural(clauses.size - MAX_CLAUSES, "more change"));
  const unknowns = ofKind(effects, "unknown");
  if (shown.length > 0 && isCut) shown.push("may reach more files, which were not all listed");
  else if (shown.length > 0 && unknowns.length > 0) shown.push("may do more that Belay cannot see");
  if (shown.length > 0)
    return shown.map((it, index) => (index ? it[0]?.toLowerCase() + it.slice(1) : it)).join("; ");

  if (isCut) return "The files that it reaches were not all listed";
  if (unknowns.some(({ minor }) => !minor))
    return verdict === "allow" ? "Runs a permitted program, which Belay cannot read" : CANNOT_TELL;
  const aims = ofKind(effects, "aim");
  const aim = aims.find(({ change }) => LOSSES.has(change)) ?? aims[0];
  if (aim) return `Finds nothing to ${VERBS[aim.change]} right now`;
  if (unknowns.length > 0) return "Reads something that Belay cannot see";
  return onlyReads(effects);
}

function onlyReads(effects: Effect[]): string {
  return ofKind(effects, "network").length > 0 ? "Only reads, over the network" : "Only reads";
}

async function describe(met: FileChange[], { changes, disk, show }: Case): Promise<string> {
  const files = met === changes.all ? changes.files.changes : met.filter(({ folder }) => !folder);
  const subjects = files.length > 0 ? files : met;
  const [first] = subjects;
  if (!first) return "nothing";
  const bytes = files.reduce((sum, { file }) => sum + (file?.bytes ?? 0), 0);
  const size = LOSSES.has(first.change) && bytes > 0 ? `, ${formatBytes(bytes)}` : "";
  const upTo = subjects.every(({ certain }) => certain) ? "" : "up to ";
  if (subjects.length === 1 && !upTo)
    return `${first.folder ? "the folder " : ""}${show(first.path)}${size}`;

  const folder = subjects === changes.files.changes ? changes.files.extent : extentOf(subjects);
  const where = show(folder) === "." ? "the working folder" : show(folder);
  if (subjects.length === 1) return `${show(first.path)}${size}, if it gets that far`;

  let count = plural(subjects.length, first.folder ? "folder" : "file");
  if (files.length > 0 && files.length <= MAX_COUNTED && files.every(({ file }) => file)) {
    const { entries, gap } = await disk.tree(folder, MAX_COUNTED);
    const total = entries.filter(({ type }) => type !== "folder").length;
    if (!gap && total === files.length) count = `${upTo ? "" : "all "}${count}`;
    else if (!gap && total > files.length)
      count = `${formatNumber(files.length)} of ${plural(total, "file")}`;
  }
  return `${upTo}${count} in ${where}${size}`;
}
