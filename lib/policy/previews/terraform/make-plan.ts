// Has Terraform make and print a plan on a host, without its lock and without leaving a file there.
import { posix } from "node:path";
import { fieldsOf, formatDuration, MINUTE_MS, tryJson } from "@/lib/base";
import type { Wall } from "@/lib/engine/guard";
import { type HostFacts, type Previewable, quote } from "@/lib/engine/shell";
import { fence } from "@/lib/platform/machines";

const LIMIT_MS = 3 * MINUTE_MS;
const GRACE_MS = 5000;
const MAX_BYTES = 64_000_000;
const OUT_OF_TIME = "belay: out of time";
const ERRORS_SHOWN = 3;

export interface Planning {
  call: Previewable<"terraform">;
  /** The real path of the folder that Terraform works in. */
  folder: string;
  facts: HostFacts;
  /** Missing on a machine that has no fence. */
  walls?: Wall[];
  /** Without this Terraform is not started, and the call's own plan file is only read. */
  mayRun: boolean;
  limitMs?: number;
}

/** All of it is secret, but for `state` and `error`. */
export interface Made {
  file?: Buffer;
  json?: string;
  /** The lineage and serial number of the state, which a saved plan must meet again. */
  state?: string;
  error?: string;
}

export async function makePlan(planning: Planning): Promise<Made> {
  const { call, facts, walls, limitMs = LIMIT_MS } = planning;
  const script = withinLimit(stepsOf(planning), limitMs);
  const { output, error } = await facts.list({
    argv: [...(walls ? fence(walls) : []), "bash", "--norc", "-p", "-c", script],
    cwd: call.cwd,
    input: "",
    env: call.env,
    timeoutMs: limitMs + GRACE_MS,
    maxBytes: MAX_BYTES,
    explain: (complaint) =>
      complaint.includes(OUT_OF_TIME)
        ? `it took over ${formatDuration(limitMs)}`
        : causeIn(complaint),
  });
  const lines = output.split("\n");
  const labelled = (label: string): string[] =>
    lines.flatMap((it) => (it.startsWith(`${label} `) ? it.slice(label.length + 1) : []));
  const [encoded, json, state] = ["file", "plan", "state"].map((it) => labelled(it)[0]);
  const file = lines.includes("copied") ? Buffer.from(encoded ?? "", "base64") : undefined;
  if (error) return { file, error: describeErrors(labelled("error")) || error };
  return { file, json, state: state?.match(/"(serial|lineage)":\s*[\w"-]+/g)?.join() };
}

function stepsOf({ call, folder, mayRun }: Planning): string {
  const terraform = [call.by.program, ...call.leading].map(quote).join(" ");
  const plan = `printf 'state %s\\n' "$(${terraform} state pull 2>/dev/null | head -c 400 | tr -d '\\n')"
${terraform} plan -json -input=false -lock=false -out=/dev/fd/5 ${call.planning.map(quote).join(" ")} |
  sed -n '/"severity":"error"/s/^/error /p'`;
  const copy = (name: string): string => `cat -- ${quote(posix.resolve(folder, name))} >&5`;
  // The file loses its name at once, so nothing else can open it, and a crash leaves nothing behind.
  return `set -eo pipefail
file=$(mktemp); exec 5>"$file" 6<"$file" 7<"$file"; rm -- "$file"
${call.planFile === undefined ? plan : copy(call.planFile)}
printf 'file '; base64 <&6 | tr -d '\\n'; printf '\\ncopied\\n'
${mayRun ? `printf 'plan '; ${terraform} show -json -no-color /dev/fd/7` : ""}`;
}

/** Providers are processes too, so the whole group is ended, even if Belay is gone by then. */
function withinLimit(steps: string, limitMs: number): string {
  return `exec 3>&2 2>/dev/null; set -m
(${steps}
) </dev/null 2>&3 & work=$!
(sleep ${limitMs / 1000}; echo ${OUT_OF_TIME} >&3; kill -KILL -- -$work) >/dev/null & watch=$!
wait $work; status=$?
kill -KILL -- -$watch -$work
exit $status`;
}

/** Of each error, only its heading and place. The rest quotes source lines and values. */
function describeErrors(lines: string[]): string {
  const errors = lines.map((line) => {
    const { summary, range } = fieldsOf(fieldsOf(tryJson(line)).diagnostic);
    const { filename, start } = fieldsOf(range);
    const place = filename ? ` (${filename}, line ${fieldsOf(start).line})` : "";
    return `${headingOf(String(summary ?? "An error"))}${place}`;
  });
  return [...new Set(errors)].slice(0, ERRORS_SHOWN).join("; ");
}

function causeIn(complaint: string): string {
  const [, error] = /Error: (.+)/.exec(complaint) ?? [];
  if (error) return headingOf(error);
  return /^(bash|bwrap|cat|mktemp): .*/m.exec(complaint)?.[0] ?? "it gave no reason";
}

/** A provider's heading may go on to a value, after a colon or in quotes or brackets. */
function headingOf(summary: string): string {
  return summary
    .replace(/[:"'`([{=\n].*/s, "")
    .trim()
    .slice(0, 100);
}
