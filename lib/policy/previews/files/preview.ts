// Shows the lines that sed -i, tee, redirects and copies would change in text files.
import { z } from "zod";
import { formatBytes, formatNumber, plural, sha256 } from "@/lib/base";
import { relativeTo, watchCommand } from "@/lib/engine/guard";
import { findSecrets, maskText } from "@/lib/engine/secrets";
import { ContentWatcher, isHarmless, type Trace } from "@/lib/engine/shell";
import { type Hunk, hunksOf } from "@/lib/policy/rulebook";
import { firstLines, MAX_LINES } from "../edit";
import type { Preview, PreviewAnswer, PreviewRequest } from "../preview";
import { permissionToRead } from "../readable";
import { fileDiff } from "../rehearsal/diffs";
import { type Fate, foretell, isLog, resolve } from "./fates";
import { MAX_FILE_BYTES, NoDiff, openTexts, type Texts, TOO_LARGE } from "./texts";

const MAX_FILES = 20;
const MAX_SHOWN_BYTES = 200_000;
/** A command that reaches more is no small edit, and is not followed a second time. */
const MAX_AFFECTED = 1000;
/** A diff that has differed this often is taken for one that always will. */
const MAX_DRIFTS = 2;

const schema = z
  .object({
    diffs: z.array(fileDiff).describe(`For the first ${MAX_FILES} files.`),
    notes: z.array(z.string()),
    gaps: z.array(z.string()).describe("Why a file has no diff, or only a part of one."),
    varies: z.boolean().describe("The text differs each time, so the diffs are examples."),
    /** For each file, a digest of its changed lines, and how often that has changed. */
    bound: z.array(z.object({ path: z.string(), digest: z.string(), drifts: z.int() })),
  })
  .describe("For a command that writes text files: the lines that it would change.");

export type FilesPreview = z.output<typeof schema>;

/** One file's change. All of its text is masked. */
interface Compared {
  hunks: Hunk[];
  appended?: string;
  added: number;
  removed: number;
}

type Written = { path: string; fate: Fate; compared: Compared | NoDiff };

export const filesPreview: Preview<typeof schema> = {
  schema,
  ask,
  describeDrift(approved, now) {
    const changed = now.bound.find(({ path, digest }) =>
      approved.bound.every(
        (it) => it.path !== path || (it.digest !== digest && it.drifts < MAX_DRIFTS),
      ),
    );
    return changed && `its change to ${changed.path} is no longer the one that was shown`;
  },
};

async function ask(
  request: PreviewRequest,
  earlier?: FilesPreview,
): Promise<PreviewAnswer<FilesPreview> | undefined> {
  const { assessment, setting, check, host, mask } = request;
  const writes = assessment.changeKinds?.some((it) => /^(create|append|overwrite)$/.test(it));
  // A rehearsal has diffs of its own.
  if (!setting || !writes || assessment.rehearsed || assessment.affected.length > MAX_AFFECTED)
    return undefined;

  const [watcher, mayRead] = [new ContentWatcher(), permissionToRead(check)];
  const { trace, disk } = await watchCommand(await setting(), watcher, mayRead);
  const usesSudo = trace.effects.some(({ kind }) => kind === "privilege");
  const texts = openTexts(
    disk,
    mayRead,
    usesSudo ? permissionToRead(check, "sudo cat") : undefined,
  );
  const fates = [...foretell(trace, watcher.contents, texts)]
    // Nobody expects a diff of a new backup or a new dump.
    .filter(([, it]) => it.existsToday || (it.origin === "text" && !(it.after instanceof NoDiff)))
    .sort(([, a], [, b]) => Number(b.existsToday) - Number(a.existsToday));
  if (!fates.some(([, { origin }]) => origin === "text")) return undefined;

  const files = await Promise.all(
    fates.slice(0, MAX_FILES).map(async ([path, fate]): Promise<Written> => {
      const compared = await compare(path, fate, texts, trace, mask).catch((error) => {
        if (error instanceof NoDiff) return error;
        throw error;
      });
      return { path, fate, compared };
    }),
  );
  const show = (path: string): string => mask(relativeTo(host.cwd)(path));
  const { diffs, notes, gaps } = present(files, show);
  if (fates.length > MAX_FILES)
    gaps.push(`Only the first ${MAX_FILES} of ${formatNumber(fates.length)} files were compared.`);
  const bound = files.map((file) => {
    const [path, digest] = [show(file.path), digestOf(file)];
    const was = earlier?.bound.find((it) => it.path === path);
    return { path, digest, drifts: was ? was.drifts + Number(was.digest !== digest) : 0 };
  });
  const varies =
    files.some(({ fate }) => fate.isLive) || bound.some((it) => it.drifts >= MAX_DRIFTS);
  const summary = gaps.length === 0 ? summarize(files, trace, show) : undefined;
  const shown = { diffs, notes, gaps: gaps.map(mask), varies, bound };
  return { shown, digest: sha256(JSON.stringify(bound)), summary };
}

async function compare(
  path: string,
  { after: outcome, appended }: Fate,
  texts: Texts,
  { inputs }: Trace,
  mask: PreviewRequest["mask"],
): Promise<Compared> {
  await texts.requireShowable(path);
  if (outcome instanceof NoDiff) throw outcome;
  // Lines that are added to a long log can be shown without the log.
  const isEndOnly =
    appended !== undefined &&
    (await texts.today(path).then(
      () => false,
      () => true,
    ));
  const [before, after] = isEndOnly
    ? ["", appended]
    : [await texts.today(path), await resolve(outcome)];
  if (Buffer.byteLength(after) > MAX_FILE_BYTES) throw new NoDiff(TOO_LARGE);
  if (after.includes("\0")) throw new NoDiff("its new text is binary");

  // An edit can remove the name by which a secret is recognized.
  const secrets = [...texts.opened, ...inputs.values()].flatMap((text) =>
    findSecrets(text, []).map(({ start, end }) => text.slice(start, end)),
  );
  const hide = (text: string): string => mask(maskText(text, secrets));
  const [real, hunks] = [hunksOf(before, after), hunksOf(hide(before), hide(after))];
  return {
    hunks: isEndOnly ? hunks.map((it) => ({ ...it, oldStart: 0, newStart: 0 })) : hunks,
    appended: appended && hide(appended),
    added: linesOf(real, "+").length,
    removed: linesOf(real, "-").length,
  };
}

function present(
  files: Written[],
  show: (path: string) => string,
): Pick<FilesPreview, "diffs" | "notes" | "gaps"> {
  const [diffs, notes, gaps] = [[] as FilesPreview["diffs"], [] as string[], [] as string[]];
  let room = MAX_SHOWN_BYTES;
  for (const { fate, compared, ...file } of files) {
    const path = show(file.path);
    if (compared instanceof NoDiff) {
      gaps.push(`${path} has no diff, as ${compared.message}.`);
      continue;
    }
    const { added, removed } = compared;
    const [all, hunks] = [compared.hunks, firstLines(compared.hunks)];
    const bytes = Buffer.byteLength(JSON.stringify(hunks));
    if (bytes > room) {
      gaps.push(
        `${path} has no diff, as all diffs together may take ${formatBytes(MAX_SHOWN_BYTES)}.`,
      );
      continue;
    }
    room -= bytes;
    if (hunks.length > 0) diffs.push({ path, hunks });
    if (added + removed === 0)
      notes.push(
        fate.existsToday ? `The text of ${path} stays as it is.` : `${path} will be empty.`,
      );
    else if (!fate.isSure) notes.push(`${path} changes only if the command gets that far.`);
    if (all.flatMap((it) => it.lines).length > MAX_LINES)
      gaps.push(`Only the first ${MAX_LINES} lines of the diff of ${path} are shown.`);
    if (linesOf(all, "+").length + linesOf(all, "-").length < added + removed)
      gaps.push(`${path} also changes in secrets or invisible characters, which are not shown.`);
  }
  return { diffs, notes, gaps };
}

/** Only changed lines count, and not those that are bound to differ, such as a log's or a date. */
function digestOf({ path, fate, compared }: Written): string {
  if (isLog(path) && (fate.appended === undefined || fate.isLive)) return "";
  if (compared instanceof NoDiff) return sha256(compared.message);
  const { appended, hunks } = compared;
  const added = appended ?? linesOf(hunks, "+");
  return sha256(JSON.stringify([appended ? [] : linesOf(hunks, "-"), fate.isLive ? [] : added]));
}

/** "Changes 2 lines in app.conf", if the command does nothing else. */
function summarize(
  files: Written[],
  { effects }: Trace,
  show: (path: string) => string,
): string | undefined {
  const isShown = (path: string): boolean => files.some((it) => it.path === path);
  const isAll = effects.every(
    (it) =>
      isHarmless(it) ||
      (it.kind === "change" &&
        /^(append|overwrite)$/.test(it.change) &&
        it.certain &&
        isShown(it.path)),
  );
  const changed = files.flatMap(({ path, compared: it }) =>
    it instanceof NoDiff || it.added + it.removed === 0 ? [] : { path, ...it },
  );
  const [first, second] = changed;
  if (!isAll || !first) return undefined;
  const sum = (side: "added" | "removed"): number => changed.reduce((all, it) => all + it[side], 0);
  const [added, removed] = [sum("added"), sum("removed")];
  const where = second ? plural(changed.length, "file") : show(first.path);
  if (removed === 0) return `Adds ${plural(added, "line")} to ${where}`;
  if (added === 0) return `Removes ${plural(removed, "line")} from ${where}`;
  if (added === removed) return `Changes ${plural(added, "line")} in ${where}`;
  return `Replaces ${plural(removed, "line")} with ${formatNumber(added)} in ${where}`;
}

function linesOf(hunks: Hunk[], sign: "+" | "-"): string[] {
  return hunks.flatMap(({ lines }) => lines.filter((it) => it.startsWith(sign)));
}
