// "é" is one code point (NFC) or two (NFD). They look alike, and to Linux they name different files.
import { onceEach } from "@/lib/base";
import { type Constraint, isRestriction } from "@/lib/engine/rules";
import { type Disk, escapeGlob, hasGlob, unescapeGlob } from "@/lib/engine/shell";

const NOT_ASCII = /\P{ASCII}/u;

const beyondAscii = onceEach((constraints: Constraint[]) =>
  constraints.filter((it) => NOT_ASCII.test(JSON.stringify(it))),
);

/**
 * The constraints, with each restriction said again for every other form of its path that the disk
 * holds, and for both forms of its command or name. A permission stays as it was written.
 */
export async function inEveryForm(constraints: Constraint[], disk: Disk): Promise<Constraint[]> {
  const others: Constraint[] = [];
  for (const rule of beyondAscii(constraints)) {
    const subject = rule.kind === "only" ? rule.scope : rule;
    if (subject === "anything" || !isRestriction(rule)) continue;
    for (const key of ["path", "command", "name"]) {
      const written: unknown = Reflect.get(subject, key);
      if (typeof written !== "string" || !NOT_ASCII.test(written)) continue;
      const forms = key === "path" ? await pathForms(written, disk) : formsOf(written);
      for (const form of forms.filter((it) => it !== written)) {
        const restated = { ...subject, [key]: form };
        others.push((rule.kind === "only" ? { ...rule, scope: restated } : restated) as Constraint);
      }
    }
  }
  return others.length > 0 ? [...constraints, ...others] : constraints;
}

function formsOf(text: string): string[] {
  return [...new Set([text, text.normalize("NFC"), text.normalize("NFD")])];
}

/** Each name on the way may have a form of its own, as when a Mac's files are copied into a folder. */
async function pathForms(pattern: string, disk: Disk): Promise<string[]> {
  let paths = [""];
  for (const segment of pattern.split("/").filter(Boolean)) {
    const longer: string[] = [];
    for (const folder of paths) {
      const canLook = NOT_ASCII.test(segment) && !hasGlob(`${folder}/${segment}`);
      const names = canLook ? await namesLike(segment, folder, disk) : formsOf(segment);
      longer.push(...names.map((name) => `${folder}/${name}`));
    }
    paths = longer;
  }
  return paths;
}

/** The forms of a name that the folder holds or may hold. With none, the name as it was written. */
async function namesLike(segment: string, pattern: string, disk: Disk): Promise<string[]> {
  const name = unescapeGlob(segment);
  const folder = await disk.resolve(unescapeGlob(pattern) || "/", true);
  const listed = folder.node?.type === "folder" ? await disk.names(folder.path) : [];
  const composed = name.normalize();
  const alike =
    typeof listed === "string" ? [] : listed.filter((it) => it.normalize() === composed);

  // Asked for by name too: a folder may refuse a listing, and macOS finds a file by either form.
  const found: string[] = [];
  for (const form of new Set([...formsOf(name), ...alike])) {
    const { node, absence } = await disk.resolve(`${folder.path}/${form}`, false);
    if (node || absence === "hidden") found.push(form === name ? segment : escapeGlob(form));
  }
  return found.length > 0 ? found : [segment];
}
