// Apart from the rest of the data folder, whose code the pages cannot import.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export function secretFile(dataDir: string): string {
  return join(dataDir, "secret");
}

/** Empty if there is none. */
export function readSecret(dataDir: string): string {
  const file = secretFile(dataDir);
  return existsSync(file) ? readFileSync(file, "utf8").trim() : "";
}
