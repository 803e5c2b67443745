// npm runs `prepare` after every install. Only an install from a git URL needs it to build.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename } from "node:path";

if (basename(process.cwd()).startsWith("git-clone") && !existsSync(".next/BUILD_ID")) {
  execFileSync("npm", ["run", "--silent", "build"], { stdio: "inherit" });
}
