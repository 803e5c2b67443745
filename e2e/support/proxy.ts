// Caddy on loopback, with the Caddyfile that Belay ships and a certificate of its own making.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const SHIPPED = join(import.meta.dirname, "../../deploy/Caddyfile");
const LOCAL_ONLY = `{
  admin off
  default_bind 127.0.0.1
  auto_https disable_redirects
  local_certs
  skip_install_trust
}
import ${SHIPPED}
`;

export async function startProxy(folder: string, publicUrl: string, upstream: string) {
  const config = join(folder, "Caddyfile");
  writeFileSync(config, LOCAL_ONLY);
  const env = { XDG_DATA_HOME: folder, BELAY_PUBLIC_URL: publicUrl, BELAY_UPSTREAM: upstream };
  const child = spawn("caddy", ["run", "--config", config], { env: { ...process.env, ...env } });
  const exited = once(child, "exit");
  let log = "";
  await new Promise((resolve, reject) => {
    child.stderr.on("data", (chunk) => /serving initial/.test((log += chunk)) && resolve(null));
    exited.then(() => reject(new Error(`Caddy did not start:\n${log}`)), reject);
  });
  return {
    async kill() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
