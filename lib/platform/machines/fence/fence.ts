import type { Wall } from "@/lib/engine/guard";
import { isWithin } from "@/lib/engine/shell";
import { bubblewrap } from "./bubblewrap";

const ADJUSTMENTS = `
# Writing to a disk itself would change the files on it.
for disk in /dev/*; do
  [[ -b $disk && -w $disk && ! -L $disk ]] && last+=(--ro-bind /dev/null "$disk")
done
# Root's files look like nobody's in there, and ssh refuses such settings. It gets copies.
((EUID == 0)) || for settings in /etc/ssh/ssh_config.d/*.conf; do
  [[ -r $settings ]] && exec {copy}<"$settings" && last+=(--ro-bind-data $copy "$(realpath "$settings")")
done`;

/** Inside some containers, a fresh /proc cannot be mounted. */
const OWN_PROC = `bwrap --unshare-all --unshare-user --ro-bind / / --proc /proc true 2>/dev/null &&
  last+=(--proc /proc --remount-ro /proc)`;

/** The start of a command line that runs a program on the machine as it is, but for the walls. */
export function fence(walls: Wall[]): string[] {
  const options = ["--dev-bind", "/", "/", ...mountWalls(walls)];
  return bubblewrap({ options, script: ADJUSTMENTS });
}

/** The same for a program that may change only `folder`, and has no network and no services. */
export function confinement(folder: string, walls: Wall[]): string[] {
  const kept = walls.filter(({ path, access }) => access !== "writable" || isWithin(path, folder));
  const options = [
    ...["--unshare-all", "--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev"],
    // A read-only mount does not stop a connection to a socket, so /run is hidden.
    ...["--tmpfs", "/run", ...mountWalls(kept), "--remount-ro", "/dev", "--remount-ro", "/run"],
  ];
  return bubblewrap({ options, script: OWN_PROC });
}

function mountWalls(walls: Wall[]): string[] {
  const emptied = walls.filter(({ access, isFolder }) => access === "hidden" && isFolder);
  // An empty folder is sealed last, as other walls may need a place in it.
  return [...walls.flatMap(mountWall), ...emptied.flatMap(({ path }) => ["--remount-ro", path])];
}

export function mountWall({ path, access, isFolder }: Wall): string[] {
  if (access === "writable") return ["--dev-bind-try", path, path];
  if (access === "read-only") return ["--ro-bind-try", path, path];
  // A device cannot be opened on this kind of mount.
  return isFolder ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
}
