import { posix } from "node:path";
import { type Constraint, isAllowance } from "@/lib/engine/rules";
import { escapeGlob, isWithin } from "@/lib/engine/shell";
import type { Host } from "@/lib/platform/db";

/**
 * A relative path starts from its rule file's folder, which another machine may not have. There, a
 * restriction within that folder holds in the working folder as well. No permission is widened.
 */
export function constraintsOn({ kind, cwd }: Host, constraints: Constraint[]): Constraint[] {
  if (kind !== "ssh") return constraints;
  const twins = constraints.flatMap((constraint) => {
    const folder = escapeGlob(posix.dirname(constraint.file));
    const move = (path: string): string | undefined =>
      isWithin(path, folder) && folder !== escapeGlob(cwd)
        ? posix.join(escapeGlob(cwd), posix.relative(folder, path))
        : undefined;

    if (isAllowance(constraint)) return [];
    if (constraint.kind === "only") {
      const { scope } = constraint;
      const path = typeof scope === "object" && "path" in scope && move(scope.path);
      return path ? { ...constraint, scope: { path } } : [];
    }
    const path = "path" in constraint && move(constraint.path);
    return path ? { ...constraint, path } : [];
  });
  return [...constraints, ...twins];
}
