import type { WalkContext } from "../context";
import { nameOf } from "../paths";

export type OtherShell = "zsh" | "dash";

/** What reads a piece of text. A login shell is bash or zsh, and an unseen `sh` is bash or dash. */
export type Shell = "bash" | OtherShell | `bash or ${OtherShell}`;

export function mayBe(at: WalkContext, shell: OtherShell): boolean {
  return at.shell.endsWith(shell);
}

/**
 * Whether to read this point as `shell` would. Ask only where that differs from bash's reading:
 * if the shell is not known, asking has the whole command followed again, once for each shell.
 */
export function readsAs(at: WalkContext, shell: OtherShell): boolean {
  if (at.shell === shell) return true;
  if (!mayBe(at, shell)) return false;
  at.trace.pass.differsIn.add(shell);
  return at.trace.pass.assumes.includes(shell);
}

/** The shell that a program of this name is. What `sh` is depends on the machine. */
export async function shellNamed(name: string, at: WalkContext): Promise<Shell> {
  const real = name === "sh" ? nameOf((await at.disk.resolve("/bin/sh", true)).path) : name;
  if (real === "zsh" || real === "dash") return real;
  return /^(a?sh|busybox)$/.test(real) ? "bash or dash" : "bash";
}
