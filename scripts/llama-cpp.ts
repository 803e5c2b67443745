// Finds llama.cpp's server in the cache, or installs it from conda-forge.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { LLAMA_SERVER } from "@/lib/testing/real-ollama";
import { run } from "./tools";

export function ensureLlamaCpp(): boolean {
  if (existsSync(LLAMA_SERVER)) return true;
  const place = ["--prefix", join(LLAMA_SERVER, "..", ".."), "--override-channels"];
  const wanted = ["--channel", "conda-forge", "llama.cpp=9222=cpu*"];
  return run("micromamba", ["create", "--yes", "--quiet", ...place, ...wanted]);
}
