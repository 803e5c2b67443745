// Chooses where to mount overlays, so that a program finds the machine's files as they are, and all
// that it writes lands elsewhere. Sockets and pipes lead nowhere through an overlay.
import { accessSync, constants, type Dirent, readdirSync, type Stats } from "node:fs";
import { hasRawBytes } from "@/lib/base";
import type { Wall } from "@/lib/engine/guard";
import { below, isWithin, type Mounts, parentOf } from "@/lib/engine/shell";
import { UNDECODABLE } from "../facts/files";
import { statOf } from "./real-files";

export interface Layer {
  path: string;
  /** As the real disk is mounted. */
  isReadOnly: boolean;
  /** For the overlay's top folder, which takes nothing from the real one. */
  mode: number;
  uid: number;
  gid: number;
}

export interface Layout {
  layers: Layer[];
  /** What no overlay can show. */
  hidden: Wall[];
}

/** A rehearsal gets its own of these. */
const KERNEL_FOLDER = /^\/(dev|proc|sys)$/;
const CAN_BE_OVERLAID = /^(ext[234]|xfs|btrfs|zfs|f2fs|bcachefs|tmpfs|overlay|virtiofs)$/;
/** Nothing on these can be written or connected to. */
const IMAGE = /^(squashfs|erofs|iso9660)$/;
/** Each container adds mounts of its own there. */
const CONTAINERS =
  /^\/(var\/lib|run)\/(docker|containerd|containers|kubelet|k3s|rancher|lx[cd]|incus|netns|snapd)$/;
const MAX_FOLDERS_BESIDE_A_MOUNT = 128;

/** `also` are folders that need an overlay of their own, though another one shows them. */
export function layOut(mounts: Mounts, also: string[]): Layout {
  const layout: Layout = { layers: [], hidden: [] };
  const points = mounts.visiblePoints();
  const holdsMount = (folder: string): boolean =>
    points.some((it) => it !== folder && isWithin(it, folder));
  const hide = (path: string, isFolder: boolean = true): void =>
    void layout.hidden.push({ path, access: "hidden", isFolder });

  // The kernel refuses an overlay on a folder with a mount in it, so each subfolder gets one.
  const folders = new Set(["/", ...also]);
  for (const folder of folders) {
    const { type = "", isReadOnly = false } = mounts.mountAt(folder) ?? {};
    const found = !KERNEL_FOLDER.test(folder) && may(constants.X_OK, folder) && statOf(folder);
    if (!found) continue;
    if (!holdsMount(folder)) {
      if (CAN_BE_OVERLAID.test(type)) layout.layers.push({ ...topOf(folder, found), isReadOnly });
      else if (!IMAGE.test(type)) hide(folder);
      continue;
    }
    const entries = CONTAINERS.test(folder) ? undefined : plainEntriesIn(folder);
    if (!entries) hide(folder);
    for (const entry of entries ?? []) {
      if (entry.isDirectory()) folders.add(below(folder, entry.name));
      else if (entry.isFIFO() || entry.isSocket()) hide(below(folder, entry.name), false);
    }
  }
  return layout;
}

/** Leaves out what lies in a hidden folder, apart from the layer that the command starts in. */
export function withHidden({ layers, hidden }: Layout, more: Wall[], cwd: string): Layout {
  const all = [...new Map([...hidden, ...more].map((it) => [it.path, it])).values()];
  const isShown = (path: string): boolean =>
    isWithin(cwd, path) || !all.some((it) => isWithin(path, it.path));
  const shown = layers.filter(({ path }) => isShown(path) && !all.some((it) => it.path === path));
  const isNeeded = ({ path }: Wall): boolean =>
    all.every(
      (outer) =>
        outer.path === path ||
        !isWithin(path, outer.path) ||
        shown.some((it) => isWithin(path, it.path) && isWithin(it.path, outer.path)),
    );
  return { layers: shown, hidden: all.filter(isNeeded) };
}

/**
 * Where an overlay must start for this user to change the path. A change copies each folder above
 * it into the overlay, and only root can copy a folder that another user owns.
 */
export function layerNeededFor(path: string): string | undefined {
  const [user, group] = [process.getuid?.(), process.getgid?.()];
  for (let at = parentOf(path); user !== 0 && at !== "/"; at = parentOf(at)) {
    const found = statOf(at);
    if (found && (found.uid !== user || found.gid !== group)) return at;
  }
  return undefined;
}

/** The top folder will be the user's own, so its owner gets just the rights that the user has. */
function topOf(path: string, { mode, uid, gid }: Stats): Omit<Layer, "isReadOnly"> {
  const own = (may(constants.R_OK, path) ? 0o500 : 0o100) | (may(constants.W_OK, path) ? 0o200 : 0);
  return { path, mode: process.getuid?.() === 0 ? mode & 0o7777 : (mode & 0o7077) | own, uid, gid };
}

/** Undefined unless they can all be listed and named, and are few enough. */
function plainEntriesIn(folder: string): Dirent[] | undefined {
  if (!may(constants.R_OK, folder)) return undefined;
  const entries = readdirSync(folder, { withFileTypes: true }).filter((it) => !it.isFile());
  const isOdd = entries.some(({ name }) => name.includes(UNDECODABLE) || hasRawBytes(name));
  const count = entries.filter((it) => it.isDirectory()).length;
  return isOdd || count > MAX_FOLDERS_BESIDE_A_MOUNT ? undefined : entries;
}

function may(mode: number, path: string): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}
