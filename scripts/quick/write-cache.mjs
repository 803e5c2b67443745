// Runs as `belay` does, and then saves what V8 has compiled on the way.
import { writeFileSync } from "node:fs";
import { CACHE, runQuickly } from "../../bin/quick.cjs";

const script = runQuickly();
process.on("exit", () => writeFileSync(CACHE, script.createCachedData()));
