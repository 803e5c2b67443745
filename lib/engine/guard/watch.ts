import { type Disk, followCommand, HOLE, Pass, type Trace, type Watcher } from "@/lib/engine/shell";
import type { CheckRequest } from "./check";
import { setScene } from "./scene";

/**
 * Follows a command as a check does, for a preview that watches. Nothing is judged. Besides private
 * files, those that `mayOpen` refuses stay unread. The disk is as it is before the command.
 */
export async function watchCommand(
  request: CheckRequest,
  watcher: Watcher,
  mayOpen: (path: string) => Promise<boolean> = async () => true,
): Promise<{ trace: Trace; disk: Disk }> {
  const { command, isRunByBelay, policy } = request;
  const { start = HOLE, ownDisk, watched } = await setScene(request);
  const disk = ownDisk.afresh(
    undefined,
    async (path, file) => (await ownDisk.isPrivate(path, file)) || !(await mayOpen(path)),
  );
  const trace = await followCommand(command, start, disk, {
    descriptions: policy.constraints.filter((it) => it.kind === "tool"),
    pass: new Pass("brief", [], watched),
    ...{ isRunByBelay, watcher },
  });
  return { trace, disk: ownDisk };
}
