// What masking knows about programs. Whatever is missing here errs towards showing.

const names = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** They run their arguments or input, or pass on the environment as text. */
export const EVALUATORS = names(`
  sh bash dash zsh ksh fish ash busybox eval source . exec command builtin trap let read mapfile
  readarray printenv xargs parallel watch su runuser doas chroot nsenter flock script at batch
  crontab ssh tmux screen expect envsubst python python3 perl ruby node php`);

/** Their operands name what is read, changed or destroyed, whatever those look like. */
export const FILE_TOOLS = names(`
  rm rmdir unlink shred srm wipe trash mv cp ln install dd truncate touch mkdir tee chmod chown chgrp
  chattr setfacl find tar zip unzip gzip gunzip bzip2 xz zstd cat ls cd pushd grep sort patch rsync
  scp mount umount mkfs wipefs kill pkill killall systemctl service userdel clean sed awk gawk`);

/** They change what the name of a program means. */
export const REDEFINERS = names("alias hash enable");

export const DECLARERS = names("export declare typeset local readonly");
export const PRINTERS = names("echo printf");
export const CONTAINER_TOOLS = names("docker podman docker-compose kubectl oc");

/** Each matches one option of a wrapper, with its value, at the start of the joined words. */
export const WRAPPERS = new Map([
  ["sudo", /^(?:-[nEHS]+|-[ug] [\w-]+|--) /],
  ["env", /^-i /],
  ["timeout", /^(?:-[ks] \w+|[\d.]+[smhd]?) /],
  ["nice", /^-n -?\d+ /],
  ["nohup", /^-- /],
  ["sshpass", /^-e /],
]);

export interface Client {
  /** Flags whose value, as the next word or after `=`, is a password. */
  flags?: string[];
  /** Flags whose value is `user:password`. */
  logins?: string[];
  /** A flag with the password joined to it. */
  joined?: string;
  /** `--password` only asks for one, so the next word is an operand, such as the database. */
  prompts?: boolean;
  sql?: boolean;
  /** If set, options end at the first operand, and these are the others that take a value. */
  valued?: string[];
}

const CLIENT_FAMILIES: [string, Client][] = [
  [
    "mysql mysqldump mysqladmin mysqlcheck mysqlimport mariadb mariadb-dump mariadb-admin",
    { joined: "-p", prompts: true, sql: true },
  ],
  [
    "psql pg_dump pg_dumpall pg_restore pg_basebackup createdb dropdb createuser dropuser vacuumdb reindexdb",
    { prompts: true, sql: true },
  ],
  [
    "redis-cli valkey-cli",
    { flags: ["-a", "--pass"], valued: ["-h", "-p", "-n", "-s", "-u", "--user", "--cacert"] },
  ],
  ["mongo mongosh mongodump mongorestore mongoexport", { flags: ["-p", "--password"] }],
  ["curl", { logins: ["-u", "--user", "-U", "--proxy-user"], flags: ["--oauth2-bearer"] }],
  ["wget", { flags: ["--password", "--http-password", "--ftp-password"] }],
  ["aws", {}],
];
export const CLIENTS = new Map(
  CLIENT_FAMILIES.flatMap(([list, client]) => [...names(list)].map((name) => [name, client])),
);
/** `docker login`, `helm registry login` and the like. */
export const LOGIN: Client = { flags: ["-p", "--password"] };

/** `--secret` and `--key` are left out, as they often name the thing to delete. */
export const PASSWORD_FLAG =
  /^--(?:[a-z]+-){0,3}(?:password|passwd|passphrase|token|api-?key|client-secret|secret-key)$/;
/** Flags that take `NAME=value` as a setting. After any other, a pair may be a selector or a file. */
export const SETTING_FLAGS = names("-e --env --build-arg --from-literal --set -var --var");
/** Flags that take a header or a request body. */
export const REQUEST_FLAGS = names(
  "-H --header -d --data --data-raw --data-urlencode --json -F --form --post-data",
);

export function programName(word: string): string {
  return word.replace(/^\/(?:usr\/(?:local\/)?|opt\/homebrew\/)?s?bin\//, "");
}
