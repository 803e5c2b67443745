// What the user that runs Belay has already told ssh: which hosts there are, and their keys.
import { readdir, readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import SshConfig from "ssh-config";
import { BelayError, decodeText, messageOf } from "@/lib/base";
import { textMatcher } from "@/lib/engine/shell";
import { AT_ROOT, runListing } from "../facts/listing";
import { sshEnvironment } from "./client";
import { fingerprintOf } from "./host-key";

/** As deep as ssh itself follows `Include`. */
const MOST_INCLUDES = 16;

export function sshConfigFile(): string {
  return join(homedir(), ".ssh", "config");
}

/** The names after `Host` that stand for one host. A file that cannot be opened has none, as for ssh. */
export async function listSshAliases(): Promise<string[]> {
  const [aliases, seen] = [new Set<string>(), new Set<string>()];
  async function read(file: string, depth: number): Promise<void> {
    if (seen.has(file) || depth > MOST_INCLUDES) return;
    seen.add(file);
    for (const [keyword, words] of await readDirectives(file)) {
      if (keyword === "host") for (const it of words) if (!/[*?!]/.test(it)) aliases.add(it);
      if (keyword !== "include") continue;
      for (const other of (await Promise.all(words.map(expand))).flat())
        await read(other, depth + 1);
    }
  }
  await read(sshConfigFile(), 0);
  return [...aliases];
}

/** Those that the user's known_hosts files hold for the address, and do not revoke. */
export async function listKnownFingerprints(address: string): Promise<string[]> {
  const settings = await outputOf("ssh", "-G", "--", address);
  const setting = (name: string): string | undefined =>
    settings.find((it) => it.startsWith(`${name} `))?.slice(name.length + 1);
  const [host, port] = [setting("hostname"), setting("port")];
  const name = setting("hostkeyalias") ?? (port === "22" ? `${host}` : `[${host}]:${port}`);
  const files = setting("userknownhostsfile")?.split(" ").map(inHome) ?? [];
  const found = await Promise.all(files.map((it) => outputOf("ssh-keygen", "-F", name, "-f", it)));
  const keysOf = (line: RegExp): string[] =>
    found.flat().flatMap((it) => line.exec(it)?.slice(1, 2).map(fingerprintOf) ?? []);
  const revoked = keysOf(/^@revoked \S+ (\S+ \S+)/);
  return keysOf(/^[^@#]\S* (\S+ \S+)/).filter((it) => !revoked.includes(it));
}

async function readDirectives(file: string): Promise<[keyword: string, words: string[]][]> {
  const text = decodeText(await readFile(file).catch(() => Buffer.of()), file);
  const flatten = (lines: SshConfig): [string, string[]][] =>
    [...lines].flatMap((line) => {
      if (!("param" in line)) return [];
      const words = [line.value]
        .flat()
        .flatMap((it) => (typeof it === "string" ? it.split(/\s+/) : it.val));
      return [[line.param.toLowerCase(), words], ...("config" in line ? flatten(line.config) : [])];
    });
  try {
    return flatten(SshConfig.parse(text));
  } catch (error) {
    throw new BelayError("invalid", `${file} is no ssh config: ${messageOf(error)}`);
  }
}

async function expand(pattern: string): Promise<string[]> {
  const path = resolve(dirname(sshConfigFile()), inHome(pattern));
  const matcher = textMatcher(basename(path));
  const names = await readdir(dirname(path)).catch(() => []);
  return names
    .filter((it) => matcher.test(it))
    .sort()
    .map((it) => join(dirname(path), it));
}

function inHome(path: string): string {
  return path.replace(/^~(?=\/)/, homedir);
}

async function outputOf(...argv: string[]): Promise<string[]> {
  const listing = { ...AT_ROOT, argv, timeoutMs: 10_000, maxBytes: 65_536 };
  return (await runListing(listing, sshEnvironment())).output.split("\n");
}
