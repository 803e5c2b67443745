// Whether Belay can apply a saved plan in the place of a command, and the command that does so.
import { parseShell, type Previewable, simpleCommands } from "@/lib/engine/shell";
import type { PreviewRequest } from "../preview";
import { quoteIfNeeded } from "./permission";

type Call = Previewable<"terraform">;

const PREPARES = /^(cd|export)$/;

/** Why the command must run as it was typed, as a clause. Undefined if a saved plan can stand in. */
export function whyAsTyped(
  { executor, host, assessment }: PreviewRequest,
  call: Call,
): string | undefined {
  if (!executor) return "the agent runs the command itself";
  if (host.kind === "ssh") return "Belay keeps no saved plan for an SSH host";
  const isPlain =
    assessment.previewable?.isOnlyCall && !call.by.parent && isAlone(executor.command);
  return isPlain ? undefined : "the command does more than this one call";
}

/** What follows `apply`, but for the file. */
export function optionsFor(call: Call, lacksVariables: boolean): string[] {
  const needsVariables = lacksVariables || call.planFile !== undefined;
  return ["-input=false", ...call.applying, ...(needsVariables ? call.variables : [])];
}

/** For the card. The values of variables may be sensitive, and the file's path is nobody's business. */
export function describeSubstitute(call: Call, options: string[]): string {
  const shown = options.map((it) => quoteIfNeeded(it.replace(/^(-var=[^=]*=).*/s, "$1…")));
  return [
    call.by.program,
    ...call.leading.map(quoteIfNeeded),
    "apply",
    ...shown,
    "SAVED_PLAN",
  ].join(" ");
}

/** One call, after nothing but `cd` and `export`, with no pipe, condition or redirect to lose. */
function isAlone(command: string): boolean {
  const isPlain = parseShell(command).statements.every(({ command: node, background }) => {
    const isChain = node.type === "AndOr" && node.operators.every((it) => it === "&&");
    const parts = isChain ? node.commands : [node];
    return (
      !background &&
      parts.every(
        (it) =>
          it.type === "Command" &&
          it.redirects.every((to) => command.slice(to.pos, to.end) === "2>&1"),
      )
    );
  });
  const before = simpleCommands(command).slice(0, -1);
  return isPlain && before.every(([name]) => PREPARES.test(name ?? ""));
}
