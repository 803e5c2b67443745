// Formatters, editors and package managers can run the project's code, so they stay unknown. This
// adds the files that they rewrite, which rules may protect.
import type { Call } from "../../context";
import { write } from "../../files/change";
import { find } from "../../files/locate";
import { isKnown } from "../../holes";
import { parseArguments } from "../../options";
import { below, nameOf } from "../../paths";
import { byName } from "../choices";
import { noteRewrites } from "../spellings";
import { nearest } from "./environment";

interface Editor {
  /** The arguments with which it writes. */
  when: RegExp;
  /** The files that it picks in a folder. */
  picks?: RegExp;
  /** Its options whose value may be a file that it only reads. */
  values?: string;
}

const MAX_LISTED = 5000;
const SCRIPTS = /\.([cm]?[jt]sx?|vue)$/;
const WEB = /\.([cm]?[jt]sx?|vue|json|ya?ml|mdx?|s?css|html)$/;
const PYTHON = /\.pyi?$/;
const UNLESS_CHECKING = /^(?!.*--(check|diff))/;
const EDITORS = byName<Editor>({
  "prettier biome": { when: /(^| )(--write|-w|--fix)( |$)/, picks: WEB, values: "--ignore-path" },
  eslint: { when: /--fix( |$)/, picks: SCRIPTS, values: "-c --ignore-path --ignore-pattern" },
  "black isort": { when: UNLESS_CHECKING, picks: PYTHON },
  ruff: { when: /^(?!.*--(check|diff))(format|.*--fix( |$))/, picks: PYTHON },
  "gofmt goimports gofumpt": { when: /(^| )-w /, picks: /\.go$/ },
  shfmt: { when: /(^| )(-l?w|--write) /, picks: /\.(ba)?sh$/ },
  rubocop: { when: /(^| )(-[aA]|--auto-?correct\S*)( |$)/, picks: /\.rb$/, values: "-c" },
  rustfmt: { when: UNLESS_CHECKING, values: "--config-path" },
  "clang-format autopep8 yapf": { when: /(^| )(-i|--in-place)( |$)/ },
  "ed ex": { when: /./, values: "-c -S -u -p" },
  "vi vim nvim": { when: /(^| )(-c|-es?|-Es|-s|-S|\+\D)/, values: "-c -S -u" },
});
/** Each lock file, and the arguments with which its tool brings it up to date. */
const LOCKS = byName<[string, RegExp]>({
  nix: ["flake.lock", /(^| )flake (update|lock)\b|--(update-input|recreate-lock-file)/],
  cargo: ["Cargo.lock", /^(\+\S+ )?(update|add|remove|generate-lockfile)\b/],
  go: ["go.sum", /^(get|mod tidy)\b/],
  npm: ["package-lock.json", /^(update|up|uninstall|dedupe|audit fix|(install|i|add) .*(?<= )\w)/],
  pnpm: ["pnpm-lock.yaml", /^(update|up|add|remove|dedupe)\b/],
  yarn: ["yarn.lock", /^(upgrade|up|add|remove|dedupe)\b/],
  bun: ["bun.lock", /^(update|add|remove)\b/],
  uv: ["uv.lock", /^(lock|add|remove|sync .*(--upgrade|-U))\b/],
  poetry: ["poetry.lock", /^(lock|update|add|remove)\b/],
  pipenv: ["Pipfile.lock", /^(lock|update|upgrade|uninstall)\b/],
  "bundle bundler": ["Gemfile.lock", /^(lock|update|add|remove)\b/],
  composer: ["composer.lock", /^(update|require|remove)\b/],
  "terraform tofu": [".terraform.lock.hcl", /^(init .*-upgrade|providers lock)\b/],
});

export function rewrites(name: string): boolean {
  return EDITORS.has(name) || LOCKS.has(name);
}

export async function noteRewritten(call: Call, [program = "", ...args]: string[]): Promise<void> {
  const [editor, lock] = [EDITORS.get(nameOf(program)), LOCKS.get(nameOf(program))];
  if (!editor && !lock) return;
  const line = args.join(" ");
  if (/(^| )(--(help|version|dry-run|global|check)|-g)( |$)/.test(line)) return;
  if (editor?.when.test(line)) await noteEdited(call, editor, args);
  const path = lock?.[1].test(line) ? await nearest(call, [lock[0]]) : undefined;
  if (path && isKnown(path)) noteFiles(call, [(await find(call, path, true))?.path ?? path]);
}

async function noteEdited(
  call: Call,
  { picks, values = "" }: Editor,
  args: string[],
): Promise<void> {
  const { operands } = parseArguments(args, { values: `--config --exclude ${values}` });
  const words = operands.filter((it) => !/^(format|check|lint)$/.test(it));
  for (const word of words.length > 0 || !picks ? words : ["."]) {
    // They expand patterns themselves, which reach what is below the last plain folder.
    const isPattern = /[*{]/.test(word) && picks !== undefined;
    const place = await find(call, isPattern ? word.replace(/[^/]*[*{].*/s, ".") : word, true);
    if (place?.node?.type === "file") await write(call, word, "overwrite");
    if (place?.node?.type !== "folder" || !picks) continue;
    const ending = (isPattern && /\.\w+$/.exec(word)?.[0]) || "";
    const paths = await sourcesIn(call, place.path);
    noteFiles(
      call,
      paths.filter((it) => picks.test(it) && it.endsWith(ending)),
    );
  }
}

async function sourcesIn({ disk }: Call, folder: string): Promise<string[]> {
  const names = await disk.names(folder);
  const paths: string[] = [];
  for (const name of typeof names === "string" ? [] : names) {
    if (/^(node_modules|\.git|\.?venv)$/.test(name)) continue;
    const { path, node } = await disk.resolve(below(folder, name), false);
    if (node?.type !== "folder") paths.push(path);
    else paths.push(...(await disk.tree(path, MAX_LISTED)).entries.map((it) => it.path));
  }
  return paths;
}

function noteFiles(call: Call, paths: string[]): void {
  noteRewrites(
    call,
    paths.map((path) => ({ change: "overwrite", path })),
  );
}
