// A version is held if it cannot be decrypted or no longer compiles. Only an admin can replace it.
import { messageOf } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import type { RuleVersion } from "@/lib/platform/db";
import { secretFile } from "@/lib/platform/secret-file";
import type { Held, RulesInForce } from "./state";
import { type Keys, type OpenVersion, openVersion } from "./stored";

/** Why a version is held, or undefined. Pass `open` if it is already open. */
export async function findHeld(
  config: Keys,
  version: RuleVersion | null | undefined,
  open?: OpenVersion,
): Promise<Held | undefined> {
  if (!version) return undefined;
  const { number } = version;
  try {
    const { mistake } = open ?? (await openVersion(config, version));
    if (mistake === undefined) return undefined;
    const cause = `Version ${number} no longer compiles in this release: ${mistake}`;
    return { number, isLost: false, cause: maskText(cause) };
  } catch (error) {
    return { number, isLost: true, cause: maskText(messageOf(error)) };
  }
}

/** The cause and the remedy. `onDisk` is why the files cannot be used either, if so. */
export function explainHeld(config: Keys, held: Held, onDisk?: string): string {
  const accept = "have an admin accept the rule files on the Rules page";
  if (held.isLost) {
    const remedy = `Put back ${secretFile(config.dataDir)} from a backup and restart Belay, or ${accept}.`;
    return [held.cause, remedy, ...(onDisk ? ["Mend them first:", onDisk] : [])].join(" ");
  }
  // The files usually hold the same mistake as the version, so it is stated only once.
  return onDisk
    ? `${onDisk} Once that is fixed, ${accept}, as version ${held.number} no longer compiles in this release.`
    : `Version ${held.number} no longer compiles in this release. The files are fixed, so have an admin accept them on the Rules page.`;
}

/** What applies while a host's rules have a problem, as a sentence. */
export function describeMeanwhile(state: Pick<RulesInForce, "current" | "held">): string {
  const { current, held } = state;
  if (held?.isLost)
    return "Until then every change is denied, as Belay cannot tell what was forbidden.";
  const standIn = current ? `version ${current.number} applies` : "Belay's basic rules apply";
  return `Until then ${standIn}, and every change waits for a person.`;
}
