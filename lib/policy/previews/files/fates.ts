// Plays a command's writes in order, to tell what each file would hold in the end.
import {
  type Content,
  type Effect,
  type EffectOf,
  isKnown,
  isWithin,
  type Trace,
} from "@/lib/engine/shell";
import { NoDiff, type Texts } from "./texts";

/** What these print differs from one minute to the next. */
const LIVE_PROGRAM = /^(date|ls|du|stat|find)$/;
const DEPENDS = "it depends on which parts of the command run";
const LOG = /\/logs?\/|[./_-](log|out)(\.\d+)?$/;

/** A text, for which nothing is read or run until it is wanted. */
type Outcome = (() => Promise<string>) | NoDiff;

export interface Fate {
  after: Outcome;
  /** Set if the command only adds this to its end. */
  appended?: string;
  /** `copy`: a new name for text that exists. `opaque`: a program writes it in its own way. */
  origin: "text" | "copy" | "opaque";
  existsToday: boolean;
  /** False if that depends on how an earlier part of the command turns out. */
  isSure: boolean;
  /** Its new text holds a date, a listing or a part of a log. */
  isLive: boolean;
}

export function isLog(path: string): boolean {
  return LOG.test(path);
}

/** By path, for each file that is written and is still there in the end. */
export function foretell(
  trace: Trace,
  contents: Map<Effect, Content>,
  texts: Texts,
): Map<string, Fate> {
  const fates = new Map<string, Fate>();
  const gone = new Set<string>();
  /** The folders in which an earlier part may have changed files unseen. */
  const clouded = new Set(trace.pass.differsIn.size > 0 ? ["/"] : []);
  const printsLive =
    trace.invocations.some(({ program }) => LIVE_PROGRAM.test(program)) ||
    [...trace.inputs.keys()].some(isLog);
  const usesSecret = trace.effects.some((it) => it.kind === "secret" && !it.what.startsWith("/"));

  function textAt(path: string): Outcome {
    const fate = fates.get(path);
    if (fate && !fate.isSure) return new NoDiff(DEPENDS);
    return fate?.after ?? (() => texts.today(path));
  }

  function textAfter({ path, change }: EffectOf<"change">, content?: Content): Outcome {
    const from = content && "from" in content ? content.from : path;
    if ([...clouded].some((it) => isWithin(path, it) || isWithin(from, it)))
      return new NoDiff("Belay cannot follow all that comes before the write");
    if (!content || (content.kind === "printed" && !isKnown(content.text)))
      return new NoDiff("its new text is only known once the command runs");
    if (usesSecret && content.kind !== "copied") return new NoDiff("the command uses a secret");
    const before = textAt(from);
    if (content.kind === "copied") return before;
    if (content.kind === "edited")
      return once(async () => texts.edit(await resolve(before), content));
    return async () => (change === "append" ? await resolve(before) : "") + content.text;
  }

  function write(effect: EffectOf<"change">): void {
    const { path, change, certain } = effect;
    const [earlier, content] = [fates.get(path), contents.get(effect)];
    const source = content?.kind === "copied" ? content.from : undefined;
    const isOpen = earlier && !(certain && earlier.isSure);
    const after = isOpen ? new NoDiff(DEPENDS) : textAfter(effect, content);
    const existsToday = earlier?.existsToday ?? (change !== "create" || gone.has(path));
    const isAppend =
      change === "append" && content?.kind === "printed" && !(after instanceof NoDiff);
    const appendedBefore = earlier ? earlier.appended : "";
    fates.set(path, {
      after: after,
      appended:
        isAppend && appendedBefore !== undefined ? appendedBefore + content.text : undefined,
      origin: !content ? (earlier?.origin ?? "opaque") : source && !existsToday ? "copy" : "text",
      existsToday,
      isSure: certain,
      isLive:
        earlier?.isLive || (source ? isLog(source) || !!fates.get(source)?.isLive : printsLive),
    });
    gone.delete(path);
  }

  for (const effect of trace.effects) {
    if (effect.kind === "unknown" && !effect.minor) clouded.add("/");
    if (effect.kind === "sweep" && effect.change !== "permissions") clouded.add(effect.path);
    for (const { path } of effect.by?.rewrites ?? []) clouded.add(path);
    if (effect.kind !== "change" || effect.folder || effect.change === "permissions") continue;
    // `touch` counts as an append, and leaves the text as it is.
    if (effect.by?.program === "touch" && !contents.has(effect)) continue;
    if (/^(create|append|overwrite)$/.test(effect.change)) write(effect);
    else if (effect.certain) gone.add(effect.path);
  }
  for (const path of gone) fates.delete(path);
  return fates;
}

export function resolve(outcome: Outcome): Promise<string> {
  return outcome instanceof NoDiff ? Promise.reject(outcome) : outcome();
}

function once(find: () => Promise<string>): Outcome {
  let found: Promise<string> | undefined;
  return () => (found ??= find());
}
