// Programs that show or search files, beyond those that every machine has.
import { OPAQUE, type Family } from "./spec";

export const VIEWERS: Family = {
  "fd fdfind": {
    flags: "-H|--hidden -I|--no-ignore -i -s -g|--glob -F -a -p -0 -u",
    values:
      "-e|--extension -t|--type -d|--max-depth -E|--exclude -S|--size --changed-within --changed-before",
    operands: ["text", "name"],
    when: { "-x|--exec -X|--exec-batch": OPAQUE },
  },
  "eza exa": {
    flags: "-l -a -h -1 -T|--tree -R -r -g -d",
    values: "-L|--level -s|--sort",
    operands: ["name"],
  },
  ag: {
    flags: "-i -l -w -Q -c -n -s",
    values: "-A -B -C -G",
    operands: ["text", "tree"],
    otherwise: ".",
    answers: true,
  },
  "sdiff zdiff diff3": { flags: "-s -u -q", operands: ["content"], answers: true },
  "readelf objdump nm": {
    // `@FILE` holds more options, and one of those loads a plugin.
    refine: ({ operands }) => ({ opaque: operands.some((it) => it.startsWith("@")) }),
    flags: "-a -d -D -h -l -p -S -t -T -V -W -C -n",
    operands: ["content"],
  },
  getfattr: { flags: "-d -h", values: "-n -m -e", operands: ["name"] },
  xmllint: { flags: "--noout --format", values: "--xpath", operands: ["content"], answers: true },
  shellcheck: {
    flags: "",
    values: "-s|--shell -S|--severity -e|--exclude -f|--format",
    operands: ["content"],
    answers: true,
  },
  "7z 7za": { ...OPAQUE, flags: "", commands: { "l|t": { operands: ["name"] } } },
  "whatis apropos uuidgen zdump lpstat": { flags: "-r -t -v -p -d -a" },
};
