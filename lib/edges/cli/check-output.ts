import { formatBytes, formatNumber } from "@/lib/base";
import {
  type Assessment,
  type Policy,
  reasonsToShow,
  relativeTo,
  reveal,
} from "@/lib/engine/guard";

/** The JSON answer of `belay check`. Its fields are a promise to scripts. */
export type Answer = Pick<
  Assessment,
  "verdict" | "risk" | "labels" | "summary" | "reasons" | "suggestion" | "exact" | "rehearsed"
> & {
  affected: string[];
};

const FILES_SHOWN = 10;

export function asJson(assessment: Assessment): Answer {
  const { verdict, risk, labels, summary, reasons, suggestion, exact, rehearsed } = assessment;
  const affected = assessment.affected.map(({ path }) => path);
  return { verdict, risk, labels, summary, reasons, suggestion, affected, exact, rehearsed };
}

export function asText(assessment: Assessment, policy: Policy, cwd: string): string {
  const { verdict, summary, reasons, suggestion, affected, risk, factors } = assessment;
  const show = relativeTo(cwd);
  const lines = [`${verdict}: ${summary}${assessment.rehearsed ? " (rehearsed)" : ""}`];
  for (const { message, file, line } of reasonsToShow(reasons)) {
    lines.push(`  ${message}${file ? ` (${show(file)}:${line})` : ""}`);
  }
  if (factors.length > 0) {
    lines.push(
      `risk ${risk}: ${factors.map(({ name, points }) => `${name} +${points}`).join(", ")}`,
    );
  }
  for (const { change, path, bytes } of affected.slice(0, FILES_SHOWN)) {
    lines.push(`  ${change} ${reveal(show(path))} (${formatBytes(bytes)})`);
  }
  if (affected.length > FILES_SHOWN) {
    lines.push(`  and ${formatNumber(affected.length - FILES_SHOWN)} more; --json lists them all`);
  }
  if (suggestion) lines.push(`try instead: ${suggestion}`);
  if (verdict === "ask" && assessment.unread?.some((it) => !it.isOnline) && !assessment.rehearsed)
    lines.push("On Linux, --rehearse tries it on a throwaway copy of the disk.");
  if (policy.ruleFiles.length === 0) lines.push("No rule file was used. Name one with --rules.");
  return lines.join("\n");
}
