// Watches a walk for the text that each write puts into its file.
import type { WalkContext } from "../context";
import type { Effect } from "../effects";
import { HOLE } from "../holes";
import type { Syntax } from "../parse";
import type { Text } from "../streams";
import type { Content, Watcher } from "../watcher";

/** These may print, or keep a redirect open, and the walk does not follow that. */
const PRINTS_UNSEEN = /^(exec|set|shopt|trap|declare|typeset|export|readonly|local|pushd|popd)$/;

interface Pending {
  since: number;
  effects: Effect[];
  text: Text;
}

export class ContentWatcher implements Watcher {
  readonly contents = new Map<Effect, Content>();
  private pending: Pending[] = [];

  wrote({ trace }: WalkContext, since: number, content: Content | Text): void {
    const effects = trace.effects.slice(since).filter((it) => it.kind === "change");
    if (typeof content === "function") this.pending.push({ since, effects, text: content });
    else for (const effect of effects) this.contents.set(effect, content);
  }

  redirected(
    at: WalkContext,
    since: number,
    node: Syntax.Redirect,
    all: readonly Syntax.Redirection[],
  ): void {
    const { stdout, trace } = at;
    const earlierCalls = trace.invocations.length;
    // Belay cannot tell what a program complains of, so a file that also takes errors is unknown.
    const isAlone =
      /^>[>|]?$/.test(node.operator) &&
      all.every((it) => it === node || it.operator.startsWith("<") || sendsErrorsAway(it, node));
    this.wrote(at, since, async () => {
      const isUnseen = trace.invocations
        .slice(earlierCalls)
        .some(
          ({ program, args }) =>
            PRINTS_UNSEEN.test(program) || (program === "cd" && args[0] === "-"),
        );
      return isAlone && !isUnseen ? stdout.text() : HOLE;
    });
  }

  /** Text is worked out now, before a later statement changes the files that it comes from. */
  async ended(_: WalkContext, since: number): Promise<void> {
    const due = this.pending.filter((it) => it.since >= since && it.effects.length > 0);
    this.pending = this.pending.filter((it) => it.since < since && it.effects.length > 0);
    for (const { effects, text } of due) {
      const content: Content = { kind: "printed", text: await text() };
      for (const effect of effects) this.contents.set(effect, content);
    }
  }
}

function sendsErrorsAway(other: Syntax.Redirection, output: Syntax.Redirect): boolean {
  if (other.type !== "Redirect" || other.descriptor?.type !== "FileDescriptor") return false;
  const isElsewhere = !other.operator.includes("&") && other.target?.text !== output.target?.text;
  return other.descriptor.value === 2 && isElsewhere;
}
