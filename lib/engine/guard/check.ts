import { messageOf } from "@/lib/base/errors";
import { type Effort, type OtherShell, Pass } from "@/lib/engine/shell";
import { assess, type PassJudgement, unchecked } from "./assess";
import { type CheckRequest, type Scene, setScene } from "./scene";
import { judgeInEveryShell } from "./shells";
import { suggest } from "./suggestion";
import type { Assessment } from "./types";

/** Judges a command by what it would do on the host as it is now. It changes nothing. */
export async function checkCommand(request: CheckRequest): Promise<Assessment> {
  try {
    const scene = await setScene(request);
    const judge = (command: string): Promise<PassJudgement> =>
      judgeInEveryShell((assumes) => judgeWithLeastListing(command, scene, assumes));
    const judgement = await judge(request.command);
    const { assessment, pass } = judgement;
    if (assessment.verdict !== "deny" || pass.isCut) return assessment;
    // A denial stands whether or not a better command can be found.
    const suggestion = await suggest(request.command, judgement, judge).catch(() => undefined);
    return suggestion === undefined ? assessment : { ...assessment, suggestion };
  } catch (error) {
    return unchecked(`Belay could not check this command: ${messageOf(error)}`, request.policy);
  }
}

/**
 * A denial must not wait for a large folder to be listed. So the command is first followed with no
 * such listing. If that already shows a breach, a brief listing is enough to name the files.
 */
async function judgeWithLeastListing(
  command: string,
  scene: Scene,
  assumes: OtherShell[],
): Promise<PassJudgement> {
  const judge = (effort: Effort): Promise<PassJudgement> =>
    assess(command, scene, new Pass(effort, assumes, scene.watched));
  const glance = await judge("glance");
  if (!glance.pass.isCut) return glance;
  if (glance.isBreach) {
    const brief = await judge("brief");
    if (brief.isBreach || !brief.pass.isCut) return brief;
  }
  return judge("full");
}
