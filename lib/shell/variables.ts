import { unknown, type Context } from "./context";
import { showHoles } from "./holes";

/** Any other variable in a program's environment may make it load or run something else. */
const HARMLESS_TO_EXPORT =
  /^(LC_[A-Z]+|LANG|LANGUAGE|TZ|TERM|COLUMNS|LINES|NO_COLOR|CLICOLOR|DEBIAN_FRONTEND|SYSTEMD_COLORS|S_TIME_FORMAT|(?![a-z_]*(proxy|config))[a-z][a-z\d_]*)$/;
const STEERS_THE_SHELL =
  /^(PATH|CDPATH|GLOB\w+|EXECIGNORE|BASH\w*|ENV|SHELLOPTS|PS4|PROMPT_COMMAND|POSIXLY_CORRECT|PWD|S?RANDOM|OPTIND|HISTCMD|SECONDS)$/;
const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin$/;

export function isSystemFolder(path: string): boolean {
  return SYSTEM_FOLDER.test(path);
}

export function isHarmlessToExport(name: string): boolean {
  return HARMLESS_TO_EXPORT.test(name);
}

/** Sets a variable, or unsets it with null, and reports it if that could change what programs do. */
export function assign(at: Context, name: string, values: readonly string[] | null): void {
  if (!/^[A-Za-z_]\w*$/.test(name)) {
    return unknown(at, `Belay cannot follow the variable name ${showHoles(name)}.`);
  }
  if (at.scope.options.has(`readonly ${name}`))
    unknown(at, `Assigns to ${name}, which is read-only.`);
  const matters = STEERS_THE_SHELL.test(name) || (at.scope.isExported(name) && name !== "IFS");
  if (matters && !isHarmless(name, values?.[0] ?? "")) {
    unknown(at, `Setting ${name} can change which programs run, or what they do.`);
  }
  at.scope.set(name, values);
}

export function assignExported(at: Context, name: string, value: string): void {
  at.scope.export(name);
  assign(at, name, [value]);
}

function isHarmless(name: string, value: string): boolean {
  if (name === "PATH") return value.split(":").every(isSystemFolder);
  if (name.endsWith("PAGER")) return value === "" || value === "cat";
  return isHarmlessToExport(name);
}
