import {
  type Assessment,
  CANNOT_TELL,
  forUnchecked,
  HIGH_RISK,
  type Policy,
} from "@/lib/engine/guard";

/**
 * Many commands are the same in bash, so a denial of that reading stands. Nothing else follows from
 * it: `rm`, quotes and backticks all mean something else here.
 */
export function asPowerShell(asBash: Assessment, policy: Policy): Assessment {
  if (asBash.verdict === "deny") return { ...asBash, suggestion: undefined, exact: false };
  const risk = Math.max(asBash.risk, HIGH_RISK);
  const cited = asBash.verdict === "ask" ? asBash.reasons.filter(({ line }) => line) : [];
  return {
    ...forUnchecked(policy),
    verdict: "ask",
    risk,
    factors: [{ name: "Its reach is unknown", points: risk }],
    labels: ["unknown"],
    summary: CANNOT_TELL,
    reasons: [
      {
        code: "unknown_effect",
        message: "Belay does not read PowerShell, so no rule can allow it.",
      },
      ...cited,
    ],
    affected: [],
    exact: false,
    readOnly: false,
    // An approval of the same text in bash does not count here.
    inputsDigest: `powershell ${asBash.inputsDigest}`,
  };
}
