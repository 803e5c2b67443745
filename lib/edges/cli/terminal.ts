// What a server sent, made fit for a terminal.
import { plural } from "@/lib/base";
import type { CheckShape } from "@/lib/edges/api";
import { reasonsToShow, reveal } from "@/lib/engine/guard";

const CREATED_SHOWN = 10;
const DIFF_LINES_SHOWN = 40;

/** No command, file name or output may move the cursor or hide text. */
export function show(text: string, indent: string = ""): void {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  console.log(lines.map((line) => indent + reveal(line)).join("\n"));
}

export function describeCheck(check: CheckShape): string {
  const { verdict, risk, summary, reasons, suggestion, rehearsal } = check;
  return [
    `${verdict}, risk ${risk}: ${summary}${rehearsal ? " (rehearsed)" : ""}`,
    ...reasonsToShow(reasons).map(({ message, file, line }) =>
      file ? `${message} (${file}:${line})` : message,
    ),
    ...(suggestion ? [`Try instead: ${suggestion}`] : []),
  ].join("\n");
}

/** What a rehearsal wrote, as lines: the new files, and then the start of the diffs. */
export function describeRehearsal({ rehearsal }: CheckShape): string[] {
  if (!rehearsal) return [];
  const { created, createdCount, diffs } = rehearsal;
  return [
    ...created.slice(0, CREATED_SHOWN).map((path) => `Creates ${reveal(path)}`),
    ...rest(createdCount - CREATED_SHOWN, "more new file"),
    ...describeDiffs(diffs),
  ];
}

/** The changed lines, the processes and the commits that previews found on the host itself. */
export function describeHostPreviews({ written, signalled, dropped }: CheckShape): string[] {
  return [
    ...describeDiffs(written?.diffs ?? []),
    ...(signalled?.processes ?? []).map(
      ({ pid, user, commandLine, signal, isBelay }) =>
        `SIG${signal} to ${pid} of ${user}${isBelay ? ", Belay itself" : ""}: ${commandLine}`,
    ),
    ...rest(signalled ? signalled.identities.length - signalled.processes.length : 0, "more pid"),
    ...(dropped?.losses ?? []).flatMap(({ name, count, commits, unfetchedTip }) => [
      ...(unfetchedTip ? [`${name} loses commits that were never fetched.`] : []),
      ...commits.map(({ id, subject, author }) => `${name} loses ${id} by ${author}: ${subject}`),
      ...rest(count - commits.length, "more commit"),
    ]),
    ...[written, dropped].flatMap((it) => it?.notes ?? []),
    ...[written, signalled, dropped].flatMap((it) => it?.gaps ?? []),
  ].map(reveal);
}

function describeDiffs(diffs: NonNullable<CheckShape["rehearsal"]>["diffs"]): string[] {
  const lines = diffs.flatMap(({ path, hunks }) =>
    hunks.flatMap(({ newStart, lines }) => [
      `${reveal(path)}${newStart > 0 ? `, from line ${newStart}` : ""}:`,
      ...lines,
    ]),
  );
  return [
    ...lines.slice(0, DIFF_LINES_SHOWN),
    ...rest(lines.length - DIFF_LINES_SHOWN, "more line"),
  ];
}

function rest(count: number, noun: string): string[] {
  return count > 0 ? [`And ${plural(count, noun)}. See its page.`] : [];
}
