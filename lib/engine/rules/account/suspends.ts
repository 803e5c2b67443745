import { posix } from "node:path";
import { hasGlob } from "@/lib/engine/shell";
import { coverOf } from "../graph/paths";
import { permitsPath } from "../kinds";
import type { Constraint } from "../types";
import { patternOf } from "./expressed";

/**
 * Whether an unsettled name takes anything from the permission, by the rules alone. On a machine, a
 * link or a script can make any permission meet it.
 */
export function maySuspend(name: string, file: string, permission: Constraint): boolean {
  if (permission.kind === "allow_effect") return true;
  if (permission.kind === "allow_run") {
    const words = permission.command.split(/\s+/).map((it) => posix.basename(it));
    const [program = "", ...others] = name.split(" ").map((it) => posix.basename(it));
    const isOpen = words.some(hasGlob) || words.at(-1) === "...";
    return others.length === 0
      ? isOpen || words.includes(program)
      : words.includes(program) && (isOpen || words.includes(others[0] ?? ""));
  }
  if (!permitsPath(permission) || /^[^/]* /.test(name)) return false;
  const pattern = patternOf(name, file);
  const isAnywhere =
    !name.startsWith("/") &&
    (/^[^/]*\.\w+$/.test(name) || `${permission.path}/`.includes(`/${name.replace(/\/$/, "")}/`));
  return isAnywhere || coverOf(pattern)(permission.path) || coverOf(permission.path)(pattern);
}
