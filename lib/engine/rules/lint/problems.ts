// How what the checks found is reported.
import { formatNumber, groupBy, isLineError } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { revealHidden } from "./hidden";
import { CHECKS, type Finding, type Problem, type Thresholds } from "./types";

const MAX_PRESSING = 200;

/** The finding for an error that names a file and a line, as those of `compileRules` do. */
export function findingOfError(error: unknown): Finding | undefined {
  if (!isLineError(error)) return undefined;
  const { file, line, problem } = error.at;
  // These errors give the cause, and then the remedy.
  const [cause = "", ...remedy] = problem.split(/(?<=\.) (?=[A-Z])/);
  const message = cause.replace(/^[a-z](?=[a-z]* )/, (it) => it.toUpperCase());
  const fix = remedy.join(" ") || "Correct this line.";
  return toFinding({ check: "invalid", file, line, message, fix });
}

/** What `read` returns, or else nothing, with its mistake added to `problems`. */
export function attempt<Result>(read: () => Result, problems: Problem[]): Result | undefined {
  try {
    return read();
  } catch (error) {
    const finding = findingOfError(error);
    if (!finding) throw error;
    problems.push(finding);
    return undefined;
  }
}

/** One file's findings by line, with only the first few of each check. */
export function toFindings(problems: Problem[], thresholds: Thresholds): Finding[] {
  const wanted = problems.filter(({ check }) => !thresholds.off.includes(check));
  // By severity too, so that warnings cannot crowd out an error.
  const groups = groupBy(
    wanted.sort(byLine),
    ({ check, severity = CHECKS[check] }) => check + severity,
  );
  return [...groups.values()]
    .flatMap((group) => {
      // Each of these keeps commands waiting until it is settled.
      const isPressing = group[0]?.check === "unsettled" && group[0].severity === "warning";
      const listed = group.slice(0, isPressing ? MAX_PRESSING : thresholds.repeats).map(toFinding);
      const [last, more] = [listed.at(-1), group.length - listed.length];
      if (last && more > 0) {
        last.more = more;
        last.message += ` (${formatNumber(more)} more like this below.)`;
      }
      return listed;
    })
    .sort(byLine);
}

function toFinding({
  check,
  severity = CHECKS[check],
  file,
  line,
  message,
  fix,
}: Problem): Finding {
  const safe = (text: string): string => revealHidden(maskText(text));
  return { check, severity, file, line, message: safe(message), fix: safe(fix) };
}

function byLine(a: { line: number }, b: { line: number }): number {
  return a.line - b.line;
}
