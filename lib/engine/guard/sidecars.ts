// The files that lie beside backups and are none themselves. A rule such as "keep two" means the backups.
import { nameOf } from "@/lib/engine/shell";

const NEVER_A_BACKUP = /\.(md5|sha\d*|(md5|sha\d+)sum|sig)$|^README|^(MD5|SHA\d+)SUMS/i;
/** In a folder of logs or of JSON exports, these are the very files to keep. */
const RARELY_A_BACKUP = /\.(asc|md|txt|json|ya?ml|sh|log|lock|pid|tmp|part|partial)$|^\./i;
const ROTATION = /\.(gz|xz|bz2|zst)$|[.-]\d+$/;

/** Of the files that stay, those whose names say that they do not replace the ones that go. */
export function findSidecars(staying: string[], going: string[]): string[] {
  const lostKinds = new Set(going.map(kindOf).filter((it) => it !== "never"));
  if (lostKinds.size === 0) return [];
  const counts = (kind: string): boolean =>
    kind === "backup" || (lostKinds.has(kind) && !lostKinds.has("backup"));
  return staying.filter((path) => !counts(kindOf(path)));
}

/** "backup", "never", or an ending such as ".log", which `app.log.2.gz` has too. */
function kindOf(path: string): string {
  let name = nameOf(path);
  while (ROTATION.test(name)) name = name.replace(ROTATION, "");
  if (NEVER_A_BACKUP.test(name)) return "never";
  return RARELY_A_BACKUP.exec(name)?.[0].toLowerCase() ?? "backup";
}
