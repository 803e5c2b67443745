// A check learns which files change, and no more. A preview follows the command once more with a
// watcher, to learn what they would hold, and to answer calls that a check leaves open.
import type { Call, WalkContext } from "./context";
import type { Syntax } from "./parse";
import type { Text } from "./streams";

/** Where the text that a file is given comes from. Each `from` is a real path. */
export type Content =
  { kind: "printed"; text: string } | { kind: "copied"; from: string } | SedEdit;

export interface SedEdit {
  kind: "edited";
  from: string;
  /** A call that reads the old text and prints the new. Missing if no such call is sure to agree. */
  argv?: string[];
  env: Record<string, string>;
}

/** Each `since` is the number of effects that the trace had before the write was reported. */
export interface Watcher {
  wrote?(at: WalkContext, since: number, content: Content | Text): void;
  /** `at.stdout` now leads to the file that `node`, which is one of `all`, has opened. */
  redirected?(
    at: WalkContext,
    since: number,
    node: Syntax.Redirect,
    all: readonly Syntax.Redirection[],
  ): void;
  /** A statement has ended, and with it the redirects that it opened. */
  ended?(at: WalkContext, since: number): Promise<void>;
  /** What a call prints, where the watcher knows better than the walk. */
  outputOf?(call: Call): Text | undefined;
}
