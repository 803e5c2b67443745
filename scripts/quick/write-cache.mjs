// Runs as `belay` does, and then saves what V8 has compiled on the way.
import { writeFileSync } from "node:fs";
import { cacheOf, runQuickly } from "../../bin/quick.cjs";

const [, , command = ""] = process.argv;
const script = runQuickly(command);
process.on("exit", () => writeFileSync(cacheOf(command), script.createCachedData()));
