import { chooseFiles, compileRules } from "@/lib/engine/rules";

/** The rules of a folder that holds these files, without touching the disk. */
export function rulesOf(files: Record<string, string>) {
  const source = (name: string) => ({ file: `/ops/${name}`, text: files[name]! });
  const names = Object.keys(files);
  return compileRules({
    root: "/ops",
    documents: chooseFiles(names).map(({ name, task }) => ({ ...source(name), task })),
    settings: names.filter((name) => name.endsWith(".yaml")).map(source),
    skipped: [],
  });
}
