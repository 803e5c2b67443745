import {
  type Assessment,
  checkCommand,
  checkRehearsing,
  type CheckRequest,
  findHidden,
} from "@/lib/engine/guard";
import { rehearse } from "@/lib/platform/machines";

/** `belay check --rehearse`. What the command writes is thrown away. */
export function checkByRehearsal(request: CheckRequest): Promise<Assessment> {
  const { command, cwd, facts } = request;
  return checkRehearsing(
    (observation) => checkCommand({ ...request, observation }),
    async () => {
      const hidden = await findHidden(request);
      const rehearsal = await rehearse({ command, cwd, env: facts.env, hidden });
      rehearsal.close();
      return rehearsal.observation;
    },
  );
}
