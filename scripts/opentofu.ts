// Finds OpenTofu and a provider that makes real files, or installs them from conda-forge.
import { hasOpenTofu, OPENTOFU_FOLDER } from "@/lib/testing/opentofu";
import { run } from "./tools";

const PACKAGES = ["opentofu=1.11.5", "terraform-provider-local"];

export function ensureOpenTofu(): boolean {
  if (hasOpenTofu()) return true;
  const create = ["create", "--yes", "--quiet", "--prefix", OPENTOFU_FOLDER];
  const channel = ["--override-channels", "--channel", "conda-forge"];
  return run("micromamba", [...create, ...channel, ...PACKAGES]) && hasOpenTofu();
}
