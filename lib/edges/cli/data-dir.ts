import { homedir } from "node:os";
import { join, resolve } from "node:path";

export function findDataDir(flag?: string): string {
  return resolve(flag ?? (process.env.BELAY_DATA || join(homedir(), ".belay")));
}
