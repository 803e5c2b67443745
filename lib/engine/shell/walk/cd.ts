import { posix } from "node:path";
import { print, type Call, type Branches } from "../context";
import { absolute } from "../files/locate";
import { HOLE, isKnown } from "../holes";
import { parseArguments } from "../options";
import { below } from "../paths";
import { fixed } from "../streams";

const GRAMMAR = { flags: "-L -P -e", ordered: true };

/** A `cd` that fails leaves the rest of the command in the old folder, so both ways count. */
export async function changeFolder(call: Call): Promise<Branches> {
  const { scope, disk } = call;
  const args = parseArguments(call.args, GRAMMAR);
  const [word = scope.get("HOME")?.[0] ?? HOLE] = args.operands;
  if (word === "") return { ok: scope, expected: true };
  if (word === "-" || call.name !== "cd") print(call, fixed(HOLE));

  const moveTo = (cwd: string): Branches["ok"] => {
    const moved = scope.fork();
    moved.set("OLDPWD", [scope.cwd]);
    moved.cwd = cwd;
    return moved;
  };
  const usesStack =
    call.name === "popd" || (call.name === "pushd" && !/^[^+-]/.test(call.args[0] ?? ""));
  const usesSearch = /^[^./]/.test(word) && scope.isInherited("CDPATH");
  const path = absolute(call, word === "-" ? (scope.get("OLDPWD")?.[0] ?? HOLE) : word);
  const isOdd = usesStack || usesSearch || args.strangers.length > 0 || args.operands.length > 1;
  if (isOdd || !isKnown(path)) return { ok: moveTo(HOLE), fail: scope };

  // Bash takes `..` off the path as written, once the path has proved to exist.
  const logical = args.has("-P") ? path : posix.resolve(path);
  const [written, place] = [await disk.resolve(path, true), await disk.resolve(logical, true)];
  const isFolder = place.node?.type === "folder";
  if (place.unsure || (path.includes("..") && isFolder !== (written.node?.type === "folder"))) {
    return { ok: moveTo(HOLE), fail: scope };
  }
  if (!isFolder && place.absence !== "hidden") {
    const unlikely = call.trace.mayFindOtherFiles ? moveTo(logical) : undefined;
    return { fail: scope, expected: false, unlikely };
  }

  const ok = moveTo(args.has("-P") ? place.path : logical);
  const isMadeHere = disk.overlay.nodes.has(place.path);
  if (isMadeHere) return { ok, fail: scope, expected: true };
  const [inside] = await disk.facts.stat([below(place.path, ".")]);
  const mayFail =
    typeof inside === "string" || disk.overlay.shakyFolders.has(posix.dirname(place.path));
  return mayFail ? { ok, fail: scope } : { ok, expected: true };
}
