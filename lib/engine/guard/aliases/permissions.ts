// A permission is for the place that it names, and not for what a link or a mount puts there.
import { type Constraint, isAllowance, permitsPath } from "@/lib/engine/rules";
import {
  below,
  escapeGlob,
  hasGlob,
  isWithin,
  simpleCommands,
  type Trace,
} from "@/lib/engine/shell";
import { permitsCall } from "../command-rules";
import { type Case, type Concern, doubt } from "../concern";
import { fixedPart, Region } from "../region";

/** The permissions that the command would carry to a place that they do not name. */
export async function checkReachOfPermissions(
  theCase: Case,
  operands: Trace["operands"],
): Promise<Concern[]> {
  const concerns: Concern[] = [];
  for (const rule of theCase.changes.all.length > 0 ? theCase.policy.constraints : []) {
    if (!isAllowance(rule)) continue;
    const stray = await strayOf(rule, theCase, operands);
    if (stray === undefined) continue;
    const message = `Reaches ${theCase.show(stray)} through a link or a mount, which the permission does not cover.`;
    concerns.push(doubt(rule, message));
  }
  return concerns;
}

async function strayOf(
  rule: Constraint,
  { changes, disk }: Case,
  operands: Trace["operands"],
): Promise<string | undefined> {
  const mounts = await disk.mounts();
  /** The other name of a path that a mount brings into the folder from outside it. */
  const broughtIn = (path: string, folder: string): string | undefined => {
    if (isWithin(folder, mounts.pointOf(path))) return undefined;
    return mounts.otherNames(path).find((it) => !isWithin(it, folder));
  };

  if (permitsPath(rule)) {
    const region = await Region.withoutAliases(disk, rule.path);
    const base = fixedPart(region.pattern);
    const permitted = rule.kind === "allow_write" ? changes.all : changes.of("delete");
    const near = mounts.mirrorsOf(base).length > 0 ? permitted : [];
    const stray = near.find(({ path }) => region.spells(path) && broughtIn(path, base));
    return stray && broughtIn(stray.path, base);
  }
  if (rule.kind !== "allow_run" || !hasGlob(rule.command)) return undefined;
  const [[, ...patterns] = []] = simpleCommands(rule.command);
  for (const { by, word, cwd, path } of operands) {
    if (!permitsCall(rule, by)) continue;
    const pattern = patterns[by.args.indexOf(word)] ?? "";
    if (!hasGlob(pattern)) continue;
    const whole = word.startsWith("/") ? pattern : below(escapeGlob(cwd), pattern);
    const { path: base } = await disk.resolve(fixedPart(whole), true);
    const stray = isWithin(path, base) ? broughtIn(path, base) : path;
    if (stray) return stray;
  }
  return undefined;
}
