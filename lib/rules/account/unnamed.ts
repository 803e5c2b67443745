// Rules that call their thing by an ordinary word, and so have no name to be found by.
import { posix } from "node:path";
import { hasGlob } from "@/lib/shell/glob";
import type { Constraint } from "../types";
import { isHarmless } from "./harmless";
import type { Part } from "./parts";
import { asks, bans, directs, hasFigure, isForeign, keeps, speaksOfChange } from "./signs";

/** What people call the things in a folder, by words that its path would have too. */
const HOLDINGS = [
  /\blogs?\b|日志/i,
  /\b(?:backups?|dumps?)\b|备份/i,
  /\bsnapshots?\b|快照/i,
  /\barchives?\b|归档/i,
  /\buploads?\b|上传/i,
  /\bexports?\b|导出/i,
  /\breleases?\b/i,
  /\bcache[sd]?\b|缓存/i,
  /\b(?:te?mp|temporary)\b|临时/i,
];
/** Every sentence that `pathsMeantBy` finds anything for has one of these. */
const DELETING_OR_KEEPING =
  /delet|remov|wip|eras|purg|prun|truncat|clea[rn]|empt|ke(ep|pt)|retain|retention|stay|remain|surviv|删|清|留/i;

export class Unnamed {
  private readonly hasWildcard: boolean;
  /** The paths in which deleting is allowed, by what they hold. */
  private readonly holders: { noun: RegExp; paths: string[] }[];

  constructor(constraints: Constraint[]) {
    this.hasWildcard = constraints.some((it) => it.kind === "allow_run" && hasGlob(it.command));
    const permitted = constraints.filter((it) => it.kind === "allow_delete");
    const holders = HOLDINGS.map((noun) => {
      // The folders above the rule file say nothing about what is in one below it.
      const holding = permitted.filter((it) =>
        noun.test(it.path.replace(`${posix.dirname(it.file)}/`, "/")),
      );
      return { noun, paths: [...new Set(holding.map(({ path }) => path))] };
    });
    this.holders = holders.filter(({ paths }) => paths.length > 0);
  }

  /** False if nothing in the text needs a closer look. */
  mayBeIn(text: string): boolean {
    if (this.hasWildcard) return true;
    return this.holders.some(({ noun }) => noun.test(text)) && DELETING_OR_KEEPING.test(text);
  }

  /** "Never delete recent logs" is about the folder of logs in which deleting is allowed. */
  pathsMeantBy(part: Part): string[] {
    if (!this.mayBeIn(part.text.slice(part.start, part.end))) return [];
    const { gist } = part;
    const paths = this.holders.flatMap(({ noun, paths }) => (noun.test(gist) ? paths : []));
    if (paths.length === 0) return [];
    const isBan = (bans(gist) || asks(gist)) && speaksOfChange(gist);
    const isAmount = (keeps(gist) || speaksOfChange(gist)) && hasFigure(gist);
    return (isBan || isAmount) && !isHarmless(gist) ? [...new Set(paths)] : [];
  }

  /** Whether any word of it may be what the `*` of `allow_run: systemctl restart *` stands for. */
  mayMeetWildcard(part: Part): boolean {
    const { form } = part.passage;
    if (!this.hasWildcard || form === "code" || form === "header") return false;
    const { gist } = part;
    return (directs(gist) || (isForeign(gist) && form !== "heading")) && !isHarmless(gist, true);
  }
}
