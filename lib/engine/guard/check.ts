import { messageOf } from "@/lib/base";
import { type Effort, type OtherShell, Pass } from "@/lib/engine/shell";
import type { Assessment } from "./assessment";
import { judge, unchecked } from "./judge";
import type { Judgement, Operation } from "./operation";
import { type Observation, rehearsedCommand } from "./rehearsed";
import { type Scene, setScene, type Setting } from "./scene";
import { shellCommand } from "./shell-command";
import { judgeInEveryShell } from "./shells";

export interface CheckRequest extends Setting {
  command: string;
  /** What it did in a rehearsal, if it had one. */
  observation?: Observation;
}

export function checkCommand(request: CheckRequest): Promise<Assessment> {
  const { command, observation } = request;
  const operation = observation ? rehearsedCommand(command, observation) : shellCommand(command);
  return checkOperation(operation, request);
}

/**
 * Judges an operation by what it would do on the host as it is now. It changes nothing, and it never
 * throws: what cannot be checked is not allowed.
 */
export async function checkOperation(operation: Operation, setting: Setting): Promise<Assessment> {
  try {
    const scene = await setScene(setting);
    const judgeFully = (it: Operation): Promise<Judgement> =>
      judgeInEveryShell((assumes) => judgeWithLeastListing(it, scene, assumes));
    const judgement = await judgeFully(operation);
    const { assessment, pass } = judgement;
    if (assessment.verdict !== "deny" || pass.isCut) return assessment;
    // A denial stands whether or not a better command can be found.
    const suggestion = await operation.suggest?.(judgement, judgeFully).catch(() => undefined);
    return suggestion === undefined ? assessment : { ...assessment, suggestion };
  } catch (error) {
    return unchecked(`Belay could not check this command: ${messageOf(error)}`, setting.policy);
  }
}

/**
 * A denial must not wait for a large folder to be listed. So the operation is first judged with no
 * such listing. If that already shows a breach, a brief listing is enough to name the files.
 */
async function judgeWithLeastListing(
  operation: Operation,
  scene: Scene,
  assumes: OtherShell[],
): Promise<Judgement> {
  const judgeAfter = async (effort: Effort): Promise<Judgement> => {
    const pass = new Pass(effort, assumes, scene.watched);
    return await judge(await operation.predict(scene, pass), scene, pass);
  };
  const glance = await judgeAfter("glance");
  if (!glance.pass.isCut) return glance;
  if (glance.isBreach) {
    const brief = await judgeAfter("brief");
    if (brief.isBreach || !brief.pass.isCut) return brief;
  }
  return judgeAfter("full");
}
