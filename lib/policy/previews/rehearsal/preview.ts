// Shows what a command did in its rehearsal, beyond the files that every assessment lists.
import { z } from "zod";
import { sha256 } from "@/lib/base";
import { relativeTo } from "@/lib/engine/guard";
import type { Preview, PreviewAnswer, PreviewRequest } from "../preview";
import { permissionToRead } from "../readable";
import { fileDiff, findDiffs } from "./diffs";

const CREATED_SHOWN = 200;
const OUTPUT_SHOWN = 2000;
/** A date, a time of day or a Unix time, as a program may put into a name or a file. */
const TIME =
  /20\d\d-?[01]\d-?[0-3]\d([T_ -]?[0-2]\d([:.-]?[0-5]\d){0,2}(\.\d+)?)?|\b[0-2]\d(:[0-5]\d){1,2}(\.\d+)?|\b[12]\d{9}(\d{3}|\.\d+)?\b/g;

const schema = z
  .object({
    isExact: z.boolean().describe("Belay makes these changes itself, and runs nothing."),
    created: z.array(z.string()).describe(`The first ${CREATED_SHOWN}. A folder ends in a slash.`),
    createdCount: z.int(),
    diffs: z.array(fileDiff).describe("For some small text files."),
    output: z.string().describe("The end of what it printed."),
    varies: z.boolean().describe("What it writes differs each time, so the diffs are examples."),
    /** Of the names of the files that it writes, and of the diffs. Times in either do not count. */
    digests: z.object({ names: z.string(), diffs: z.string() }),
  })
  .describe("For a program that Belay cannot read: what it did on a throwaway copy of the disk.");

export type RehearsalPreview = z.output<typeof schema>;

export const rehearsalPreview: Preview<typeof schema> = {
  schema,
  explainsVerdict: true,
  ask,
  findMove: (approved, now) =>
    approved?.isExact && !now?.isExact
      ? "its rehearsal no longer shows all that it does"
      : undefined,
  describeDrift: (approved, now) =>
    approved.digests.names === now.digests.names
      ? "it now writes something else to the same files"
      : "it now writes other files than it did",
};

async function ask(
  { rehearsal, assessment, host, mask, check }: PreviewRequest,
  earlier?: RehearsalPreview,
): Promise<PreviewAnswer<RehearsalPreview> | undefined> {
  if (!rehearsal || !assessment.rehearsed) return undefined;
  const { differences, output } = rehearsal;
  const show = (path: string): string => mask(relativeTo(host.cwd)(path));
  const created = differences.filter(({ before }) => !before);
  const diffs = await findDiffs(differences, show, mask, permissionToRead(check));
  // Deleting fewer files needs no new approval, and deleting more is noticed for any command.
  const named = differences.filter((it) => it.after ?? it.before?.isDirectory());
  const digests = {
    names: digestOf(named.map(({ changes, path, after }) => [changes, path, after?.mode])),
    diffs: digestOf(diffs),
  };
  // Otherwise a report on files that keep changing would be asked about for ever.
  const varies =
    earlier?.isExact === true && (earlier.varies || earlier.digests.diffs !== digests.diffs);
  const shown = {
    isExact: assessment.exact,
    created: created
      .slice(0, CREATED_SHOWN)
      .map(({ path, after }) => show(path) + (after?.isDirectory() ? "/" : "")),
    createdCount: created.length,
    output: mask(output.slice(-OUTPUT_SHOWN)),
    ...{ diffs, varies, digests },
  };
  const bound = varies ? digests.names : `${digests.names} ${digests.diffs}`;
  return { shown, digest: assessment.exact ? bound : undefined };
}

function digestOf(items: unknown[]): string {
  const lines = items.map((it) => JSON.stringify(it).replace(TIME, "time"));
  return sha256(lines.sort().join("\n"));
}
