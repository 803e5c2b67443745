import type { OtherShell, Target } from "@/lib/engine/shell";
import type { Assessment, Verdict } from "./assessment";
import { combineForPeople } from "./for-people";
import type { Judgement } from "./operation";

const STRICTNESS: Record<Verdict, number> = { allow: 0, ask: 1, deny: 2 };
const OTHER_SHELLS: OtherShell[][] = [["zsh"], ["dash"], ["zsh", "dash"]];

/**
 * Judges the command as bash reads it. Where a part may be run by zsh or dash, and they read it
 * differently, it is judged their way too. The strictest verdict holds, with every file of each.
 */
export async function judgeInEveryShell(
  judge: (assumes: OtherShell[]) => Promise<Judgement>,
): Promise<Judgement> {
  let strictest = await judge([]);
  if (strictest.pass.differsIn.size === 0) return strictest;
  const differing = new Set(strictest.pass.differsIn);
  for (const shells of OTHER_SHELLS) {
    if (strictest.assessment.verdict === "deny") break;
    if (!shells.every((it) => differing.has(it))) continue;
    const other = await judge(shells);
    for (const shell of other.pass.differsIn) differing.add(shell);
    const isStricter = weightOf(other.assessment) > weightOf(strictest.assessment);
    strictest = isStricter
      ? { ...other, assessment: combine(naming(shells, other.assessment), strictest.assessment) }
      : { ...strictest, assessment: combine(strictest.assessment, other.assessment) };
  }
  return strictest;
}

/** Of two equal verdicts, people should read the one about more files. */
function weightOf({ verdict, affected }: Assessment): number {
  return STRICTNESS[verdict] + affected.length / (affected.length + 1);
}

function naming(shells: OtherShell[], assessment: Assessment): Assessment {
  const message = `This is how ${shells.join(" and ")} would read it, which may be the shell that runs it.`;
  return { ...assessment, reasons: [...assessment.reasons, { code: "other_shell", message }] };
}

function combine(first: Assessment, second: Assessment): Assessment {
  const listed = new Set(first.affected.map(({ path }) => path));
  const more = second.affected.filter(({ path }) => !listed.has(path));
  const isSame = more.length === 0 && second.affected.length === first.affected.length;
  const said = new Set(first.reasons.map(({ message }) => message));
  const unsaid = second.reasons.filter(({ message }) => !said.has(message));
  const isTarget = ({ kind, name }: Target): boolean =>
    first.targets?.some((it) => it.kind === kind && it.name === name) ?? false;
  const { risk, factors, labels } = second.risk > first.risk ? second : first;
  return {
    ...first,
    ...{ risk, factors, labels },
    ...combineForPeople(first, second),
    reasons: first.verdict === second.verdict ? [...first.reasons, ...unsaid] : first.reasons,
    affected: [...first.affected, ...more],
    targets: [...(first.targets ?? []), ...(second.targets ?? []).filter((it) => !isTarget(it))],
    changeKinds: [...new Set([...(first.changeKinds ?? []), ...(second.changeKinds ?? [])])],
    exact: first.exact && second.exact && isSame,
    readOnly: first.readOnly && second.readOnly,
    inputsDigest: [...new Set([first.inputsDigest, second.inputsDigest])].join(" "),
  };
}
