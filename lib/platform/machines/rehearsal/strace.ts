// How strace is called, and how to read what it prints.
import { nameFromBytes } from "@/lib/base";

/** One finished system call. */
export interface SystemCall {
  pid: number;
  name: string;
  /** Its arguments as printed, with all text in hexadecimal. */
  printed: string;
  /** The quoted ones. Each follows the folder that it starts from, if the call takes one. */
  texts: { text: string; folder?: string }[];
  /** The working folder, if the call mentions it. */
  cwd?: string;
  result: number;
  /** Such as `ENOENT`. */
  error?: string;
  /** The real path of the file that it opened. */
  opened?: string;
}

const MAX_TEXT = 4096;
const LINE = /^(\d+) +(\w+)\((.*)\) += (-?\d+)(?:<([\\x\da-f]*)[^ ]*)?(?: (E[A-Z\d]+))?/;
const TEXT = /(?:<([\\x\da-f]*)>, )?"([\\x\da-f]*)"/g;
const CWD = /AT_FDCWD<([\\x\da-f]*)>/;

/** Only `calls` slow the program down. The lines go to the descriptor. */
export function straceCall(calls: string[], descriptor: number): string[] {
  return [
    ...["strace", "--follow-forks", "--seccomp-bpf", "-qq", "-y", "-xx", "-s", String(MAX_TEXT)],
    // With a question mark, a call that this processor lacks is no error.
    ...["-e", `trace=${calls.map((it) => `?${it}`).join()}`, "-e", "signal=none"],
    // Choosing by status has each call printed whole, and not cut in two by another process's.
    ...["-e", "status=successful,failed", "-e", "inject=connect:error=ENETUNREACH"],
    ...["-o", `|exec cat >&${descriptor}`, "--"],
  ];
}

export function readCall(line: string): SystemCall | undefined {
  const [, pid, name, printed = "", result, opened, error] = LINE.exec(line) ?? [];
  if (!name) return undefined;
  const texts = [...printed.matchAll(TEXT)].map(([, folder, text = ""]) => ({
    text: decode(text),
    folder: folder && decode(folder),
  }));
  const cwd = CWD.exec(printed)?.[1];
  return {
    ...{ pid: Number(pid), name, printed, texts, result: Number(result), error },
    ...{ cwd: cwd && decode(cwd), opened: opened && decode(opened) },
  };
}

function decode(escaped: string): string {
  return nameFromBytes(Buffer.from(escaped.replaceAll("\\x", ""), "hex"));
}
