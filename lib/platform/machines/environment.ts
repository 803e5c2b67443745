import { delimiter, isAbsolute, join } from "node:path";
import type { HostSpec } from "./types";

export const SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin";

/** Who the user is and where their tools look. No variable here holds a credential as a rule. */
const INHERITED = new Set(
  `HOME USER LOGNAME SHELL TMPDIR TZ LANG LANGUAGE
  XDG_CONFIG_HOME XDG_DATA_HOME XDG_CACHE_HOME XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS
  SSH_AUTH_SOCK KUBECONFIG DOCKER_HOST DOCKER_CONTEXT DOCKER_CONFIG DOCKER_CERT_PATH DOCKER_TLS_VERIFY
  AWS_PROFILE AWS_REGION AWS_DEFAULT_REGION AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE
  CLOUDSDK_CONFIG CLOUDSDK_ACTIVE_CONFIG_NAME CLOUDSDK_CORE_PROJECT AZURE_CONFIG_DIR
  PGHOST PGPORT PGUSER PGDATABASE PGSERVICE PGPASSFILE VAULT_ADDR
  HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY http_proxy https_proxy all_proxy no_proxy
  SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE`.split(/\s+/),
);

/** Nobody is there to page through output or answer a prompt. */
export const UNATTENDED = {
  TERM: "dumb",
  NO_COLOR: "1",
  PAGER: "cat",
  GIT_PAGER: "cat",
  SYSTEMD_PAGER: "cat",
  AWS_PAGER: "",
  GIT_TERMINAL_PROMPT: "0",
  // A kuberc can make kubectl prompt, and can add flags to calls that the guard never sees.
  KUBERC: "off",
};

const ADDED_BY_NPM = /\/(?:node_modules\/\.bin|node-gyp-bin)\/?$/;

/** All that a command inherits. The guard resolves variables in this same environment. */
export function commandEnvironment(
  host: HostSpec,
  env: Record<string, string | undefined> = process.env,
): Record<string, string> {
  const own = host.kind === "practice" ? practiceVariables(host.cwd) : inheritedVariables(env);
  return { ...own, ...UNATTENDED, PWD: host.cwd };
}

function practiceVariables(folder: string): Record<string, string> {
  return { PATH: SYSTEM_PATH, HOME: join(folder, "home"), TMPDIR: join(folder, "tmp") };
}

export function inheritedVariables(
  env: Record<string, string | undefined>,
): Record<string, string> {
  const variables: Record<string, string> = {};
  for (const [name, value] of Object.entries(env)) {
    if (value !== undefined && (INHERITED.has(name) || /^LC_[A-Z]+$/.test(name))) {
      variables[name] = value;
    }
  }
  // A relative entry would let a file in the working folder stand in for `ls`.
  const path = (env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !ADDED_BY_NPM.test(folder));
  return { ...variables, PATH: path.join(delimiter) || SYSTEM_PATH };
}
