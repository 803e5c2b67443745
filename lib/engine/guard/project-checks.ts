// Knows the usual ways to test, lint or build a project, which rank below other unknown programs.
import { type EffectOf, type Invocation, isKnown, lineage, nameOf } from "@/lib/engine/shell";

const TASK = "(tests?|lint|check|typecheck|build|vet|clippy)";
const LAUNCHER = "(npx|bunx|(uv|poetry) run|(pnpm|bundle) exec|python3? -m)";
const CHECK = new RegExp(
  [
    // Each further word would be another task, or a variable that steers one.
    `(g?make|just|task|rake|mvn|gradlew?)( ${TASK}| -j\\d*)* ${TASK}$`,
    `((npm|pnpm|yarn|bun|composer)( run)?|cargo|go|dotnet|mix) ${TASK}( |$)`,
    `(${LAUNCHER} )?(pytest|jest|vitest|rspec|phpunit|tsc|eslint|mypy|shellcheck)( |$)`,
  ]
    .map((it) => `^${it}`)
    .join("|"),
);

/** Whether all that is unknown is a project's own checks, and what Belay read of them is mild. */
export function isProjectCheck({ by, unseen }: EffectOf<"unknown">, calls: Invocation[]): boolean {
  const isCheck = ({ program, args }: Invocation): boolean =>
    CHECK.test([nameOf(program), ...args].join(" "));
  const isSuspect = ({ hidesHarm, unread, program }: Invocation): boolean =>
    !!hidesHarm || !!unread || !isKnown(program);
  return !unseen && lineage(by).some(isCheck) && !calls.some(isSuspect);
}
