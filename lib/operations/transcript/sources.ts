// Tells free text, which can claim anything, from file listings, which show the host as it is.
import type { Turn } from "@/lib/agents/planner";
import type { Assessment } from "@/lib/engine/guard";
import type { RuleSet } from "@/lib/engine/rules";
import type { TextOrigin } from "@/lib/platform/db";
import type { Transcript } from "./read";

const LISTER = /^\s*(?:sudo )?(?:ls|find|du|df|stat|tree|pwd)\b/;
const FILTER = /^\s*(?:sort|head|tail|wc|uniq)(?: +(?:-[\w,]+|\+?\d+))*\s*$/;
const RUNS_MORE = /[;&`\n]|\$\(|<\(|-exec|-ok|-files0-from/;

interface Text {
  source: TextOrigin;
  text: string;
}

/** Every paste, finding and command output in the context. */
export function allTextsIn({ data, turns }: Pick<Transcript, "data" | "turns">): Text[] {
  return [...data, ...turns.map(({ position, output }) => ({ source: position, text: output }))];
}

/** The texts that anyone could have written: all but empty output and listings of files. */
export function textsIn({ data, turns }: Transcript): Text[] {
  const said = turns.filter((turn) => turn.output.trim() !== "" && !isListing(turn));
  return allTextsIn({ data, turns: said });
}

/** What a change may rely on: the goal, the rules, file listings and Belay's own words. */
export function groundsIn({ goal, turns }: Transcript, { documents }: RuleSet): string[] {
  const listings = turns.filter((turn) => turn.succeeded && isListing(turn));
  return [
    goal,
    ...documents.map(({ text }) => text),
    ...listings.map(({ command, output }) => `${command}\n${output}`),
    ...turns.map(({ fate }) => fate),
  ];
}

/** The words of a command that name files which it changes, or their folders. */
export function operandsOf(command: string, { affected }: Pick<Assessment, "affected">): string[] {
  const words = command.split(/[\s"'=<>|;&]+/).slice(1);
  const paths = words.map((word) => word.replace(/^\.\/|\/?[^/]*[*?[].*$|\/$/g, ""));
  const namesAFile = (path: string): boolean => {
    const end = `/${path.replace(/^\//, "")}`;
    const middle = `${end}/`;
    return affected.some((file) => file.path.endsWith(end) || file.path.includes(middle));
  };
  return [...new Set(paths)].filter((path) => /^[\w./][\w./+@-]+$/.test(path) && namesAFile(path));
}

/** Whether the text holds the path's last part. One path can be written in many ways. */
export function mentions(text: string, path: string): boolean {
  const name = path.slice(path.lastIndexOf("/") + 1).replace(/[.+]/g, "\\$&");
  return new RegExp(`(?<![\\w.-])${name}(?![\\w-])`).test(text);
}

/** Whether the text holds the file's name and its folder's, so a namesake elsewhere is no match. */
export function confirms(text: string, path: string): boolean {
  const parts = path.split("/").filter((part) => /[^.]/.test(part));
  return parts.slice(-2).every((part) => mentions(text, part));
}

function isListing({ command, outcome }: Turn): boolean {
  const [first = "", ...filters] = command.split("|");
  const onlyLists = LISTER.test(first) && filters.every((filter) => FILTER.test(filter));
  return outcome === "looked" && onlyLists && !RUNS_MORE.test(command);
}
