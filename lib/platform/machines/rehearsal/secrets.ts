// What a rehearsal must not see. A secret that is not found here is noticed when it is opened.
import { userInfo } from "node:os";
import type { Wall } from "@/lib/engine/guard";
import { hasRawBytes } from "@/lib/base";
import { maskText } from "@/lib/engine/secrets";
import { below, isSecretPath, isSecretVariable, isWithin } from "@/lib/engine/shell";
import { entriesIn } from "../facts/links";
import { realPath, statOf } from "./real-files";

const IN_HOME = ".ssh .gnupg .aws .azure .kube .docker .password-store .config/gcloud .config/gh";
const ON_MACHINE = "/etc/shadow /etc/gshadow /etc/ssl/private /run/secrets /run/credentials";
const MAX_NAMES = 1000;
/** They name a way to an agent or a service that holds credentials. */
const LEADS_TO_CREDENTIALS = /^(SSH_AUTH_SOCK|DBUS_SESSION_BUS_ADDRESS|GPG_AGENT_INFO)$/;

/** The usual places, and files with a secret's name in the home folder and the working folder. */
export function findSecrets(cwd: string, home: string = userInfo().homedir): string[] {
  const usual = [...IN_HOME.split(" ").map((it) => below(home, it)), ...ON_MACHINE.split(" ")];
  const named = [cwd, home].flatMap((folder) =>
    (entriesIn(folder, MAX_NAMES) ?? [])
      .filter((it) => !it.isDirectory())
      .map(({ name }) => below(folder, name)),
  );
  return [...usual, ...named.filter(isSecretPath)];
}

/** A wall over each of the paths that exists, unless the command starts in it. */
export function covering(paths: string[], cwd: string): Wall[] {
  const real = new Set(paths.flatMap((it) => realPath(it) ?? []));
  return [...real]
    .filter((it) => !hasRawBytes(it) && !isWithin(cwd, it))
    .map((path) => ({ path, access: "hidden", isFolder: !!statOf(path)?.isDirectory() }));
}

export function withoutSecrets(env: Record<string, string | undefined>): Record<string, string> {
  const isSafe = ([name, value = ""]: [string, string | undefined]): boolean =>
    !LEADS_TO_CREDENTIALS.test(name) && !isSecretVariable(name, value) && maskText(value) === value;
  const set = Object.entries(env).filter(([, value]) => value !== undefined);
  return Object.fromEntries(set.filter(isSafe)) as Record<string, string>;
}
