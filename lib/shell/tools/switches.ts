import type { Tool } from "../context";
import { cannotFollow, runSpec, type Family } from "./spec";

const TURNED_OFF = /(^| )-[\w-]+[= ](false|f|no?|off|without|disable|[-+]?(0x)?0+)( |$)/i;

/** For tools where a switch can be turned off again, as in `--dry-run=false` or apt's `-s no`. */
export function withNegatableSwitches(family: Family): Family {
  const entries = Object.entries(family).map(([names, description]): [string, Tool] => [
    names,
    (call) => {
      if (TURNED_OFF.test(call.args.join(" "))) cannotFollow(call);
      return typeof description === "function" ? description(call) : runSpec(description, call);
    },
  ]);
  return Object.fromEntries(entries);
}
