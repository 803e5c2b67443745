// Runs git for a preview, so that it writes nothing and starts no program that a repository names.
import type { HostFacts, ListingResult } from "@/lib/engine/shell";

const MAX_BYTES = 8_000_000;
const LOCAL_TIMEOUT_MS = 5000;
const REMOTE_TIMEOUT_MS = 15_000;
const SETTINGS = [
  "core.fsmonitor=false",
  "core.hooksPath=/dev/null",
  "core.abbrev=40",
  "log.showSignature=false",
  "push.gpgSign=false",
  "push.negotiate=false",
  "push.recurseSubmodules=no",
];
const ENV = {
  ...{ LC_ALL: "C", LANGUAGE: "C", GIT_NO_LAZY_FETCH: "1" },
  // An agent's hook may have a terminal, where nobody expects a question.
  ...{ GIT_TERMINAL_PROMPT: "0", SSH_ASKPASS: "false", SSH_ASKPASS_REQUIRE: "force" },
};
/** Settings by which reaching a remote starts a program. Without them, it may be another remote. */
const NAMES_PROGRAM =
  /^(core\.(sshcommand|askpass|gitproxy|alternaterefscommand)|remote\..*\.(vcs|uploadpack|receivepack)|credential\.(.*\.)?helper)$/;
const GITS_OWN_HELPER = /^(|store|cache( --timeout[= ]\d+)?|osxkeychain|libsecret|manager)$/;

/** Its message says why commits cannot be listed, and follows a colon. */
export class CannotList extends Error {}

export class Git {
  constructor(
    private readonly facts: HostFacts,
    private readonly cwd: string,
  ) {}

  async lines(words: string[], input: string[] = []): Promise<string[]> {
    const { output, error } = await this.run(words, input, "none", LOCAL_TIMEOUT_MS);
    if (error) throw new CannotList(error);
    return output.split("\n").filter(Boolean);
  }

  /** The id of the commit that a name leads to, if that commit is here. */
  async commit(name: string): Promise<string | undefined> {
    const [line = ""] = await this.lines(["cat-file", "--batch-check"], [`${name}^{commit}`]);
    return /^([\da-f]+) commit \d+$/.exec(line)?.[1];
  }

  /** The user's own settings may name programs, as every `git ls-remote` of theirs runs those too. */
  async requireNoOwnPrograms(): Promise<void> {
    const fields = (await this.lines(["config", "--list", "--show-scope", "-z"]))
      .join("\n")
      .split("\0");
    for (let at = 0; at + 1 < fields.length; at += 2) {
      const [key = "", value = ""] = fields[at + 1]?.split(/\n(.*)/s) ?? [];
      const isTrusted =
        /^(system|global)$/.test(fields[at] ?? "") ||
        (key.endsWith(".helper") && GITS_OWN_HELPER.test(value));
      if (NAMES_PROGRAM.test(key) && !isTrusted)
        throw new CannotList(
          `the repository's setting ${key} names a program, which a preview does not run`,
        );
    }
  }

  askRemote(words: string[]): Promise<ListingResult> {
    return this.run(words, [], "file:git:http:https:ssh", REMOTE_TIMEOUT_MS);
  }

  private run(
    words: string[],
    input: string[],
    protocols: string,
    timeoutMs: number,
  ): Promise<ListingResult> {
    const settings = SETTINGS.flatMap((it) => ["-c", it]);
    return this.facts.list({
      argv: ["git", "--no-pager", "--no-optional-locks", ...settings, "-C", this.cwd, ...words],
      env: { ...ENV, GIT_ALLOW_PROTOCOL: protocols },
      input: input.map((it) => `${it}\n`).join(""),
      ...{ cwd: "/", timeoutMs, maxBytes: MAX_BYTES },
    });
  }
}
