// Asking a well-known program for its version, which runs nothing else.
import type { Call } from "../../context";
import { byName } from "../choices";
import { nearest } from "./environment";

/** The whole of the arguments that ask. */
const ASKS = byName({
  ["gcc g++ cc clang clang++ ld make gmake cmake ninja meson pkg-config protoc deno bun npx gem " +
  "pipx uv uvx conda mamba micromamba ruff shellcheck shfmt hadolint yamllint mise direnv nix just " +
  "gh glab rsync rclone restic borg wget tar zip gzip xz zstd sed awk gawk find xargs patch fd sd " +
  "bat fzf jq yq vim nvim nano emacs psql postgres pg_dump pg_dumpall pg_restore pg_basebackup " +
  "mysql mysqld mariadb mysqldump redis-cli redis-server mongosh mongod aws az gcloud " +
  "containerd runc buildah skopeo kubelet k3s sops age gpg certbot sudo journalctl logrotate " +
  "prometheus promtool alertmanager amtool node_exporter etcd trivy nmap swift pwsh http"]:
    /^--version$/,
  "java javac ffmpeg ffprobe sqlite3": /^--?version$/,
  "ssh tmux": /^-V$/,
  "go zig kustomize kind minikube k9s caddy hugo packer nomad consul helmfile cosign": /^version$/,
  "cargo rustc rustup": /^(--version|-V)$/,
  "pnpm yarn bundle composer mvn dotnet poetry": /^(--version|-v)$/,
});
/** Near one of these files, the program first fetches or runs what the project chooses. */
const STEERED_BY = byName({
  go: ["go.mod", "go.work"],
  "cargo rustc rustup": ["rust-toolchain", "rust-toolchain.toml"],
  "pnpm yarn": ["package.json", "pnpm-workspace.yaml", ".yarnrc", ".yarnrc.yml"],
  bundle: ["Gemfile", "gems.rb", ".bundle"],
  composer: ["composer.json"],
  mvn: [".mvn"],
  dotnet: ["global.json"],
  poetry: [".poetry"],
});

export async function asksVersion(call: Call): Promise<boolean> {
  if (call.args.length !== 1 || !ASKS.get(call.name)?.test(call.args.join())) return false;
  const files = STEERED_BY.get(call.name);
  return !files || (await nearest(call, files)) === undefined;
}
