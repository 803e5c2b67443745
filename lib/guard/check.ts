import { messageOf } from "@/lib/errors";
import type { Effort } from "@/lib/shell/pass";
import { assess, unchecked, type PassJudgement } from "./assess";
import { setScene, type CheckRequest, type Scene } from "./scene";
import { suggest } from "./suggestion";
import type { Assessment } from "./types";

export { NO_INPUTS } from "./assess";

/** Judges a command by what it would do on the host as it is now. It changes nothing. */
export async function checkCommand(request: CheckRequest): Promise<Assessment> {
  try {
    const scene = await setScene(request);
    const judge = (command: string): Promise<PassJudgement> =>
      judgeWithLeastListing(command, scene);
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
async function judgeWithLeastListing(command: string, scene: Scene): Promise<PassJudgement> {
  const judge = (effort: Effort): Promise<PassJudgement> => assess(command, scene, effort);
  const glance = await judge("glance");
  if (!glance.pass.isCut) return glance;
  if (glance.isBreach) {
    const brief = await judge("brief");
    if (brief.isBreach || !brief.pass.isCut) return brief;
  }
  return judge("full");
}
