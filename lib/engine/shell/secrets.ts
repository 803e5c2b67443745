import { isSecretName } from "./secret-names";

const SECRET_PATHS = [
  /^(\/private)?\/etc\/(g?shadow-?|master\.passwd|security\/opasswd|krb5\.keytab)$/,
  /^(\/private)?\/etc\/(ssl\/private|wireguard|ipsec\.secrets|mysql\/debian\.cnf)(\/|$)/,
  /^\/etc\/(kubernetes\/[\w-]+\.conf|rancher\/.*\.yaml|NetworkManager\/system-connections\/.*)$/,
  /^\/proc\/(kcore|.*\/(environ|mem))$/,
  /\/\.ssh\/(?!known_hosts|authorized_keys|config$)[^/]+(?<!\.pub)$/,
  /\/(id_(rsa|dsa|ecdsa|ed25519)\w*|ssh_host_\w+_key)$/,
  /\/(\.gnupg|\.password-store|\.?secrets|Keychains)\/[^/]/,
  /\.(key|p12|pfx|jks|keystore|kdbx|tfstate|tfstate\.backup|tfvars|ovpn)$/,
  /(?<!\/ssl\/certs|\/ca-certificates)\/(?![^/]*(cert|chain|bundle|pub|dhparam)[^/]*$|ca\.)[^/]*\.pem$/i,
  /\/([^/]*\.env|\.envrc|\.env\.(?!example|sample|template|dist)[^/]+)$/,
  /\/\.(netrc|pgpass|my\.cnf|mylogin\.cnf|git-credentials|npmrc|pypirc|vault-token|s3cfg|\w+_history)$/,
  /\/(\.aws\/(credentials|sso\/.*)|\.kube\/config|\.docker\/config\.json|\.azure\/.*|gh\/hosts\.yml)$/,
  /\/(\.?htpasswd|kubeconfig|rclone\.conf|wp-config\.php|\.config\/gcloud\/.*)$/,
  /[/._-](secrets?|credentials?|passwords?|token)(\.(json|ya?ml|toml|ini|txt|conf))?$/i,
];

/** Whether files of this name usually hold keys or passwords. Installed software does not. */
export function isSecretPath(path: string): boolean {
  return (
    !/^\/usr\/(?!local\/|src\/)/.test(path) && SECRET_PATHS.some((pattern) => pattern.test(path))
  );
}

export function isSecretVariable(name: string, value: string = ""): boolean {
  return isSecretName(name) || /:\/\/[^/\s:]*:(?!\d+\/)\S+@/.test(value);
}
