// Runs as `belay` does, and then saves what V8 has compiled on the way.
import { writeFileSync } from "node:fs";
import { cache, script } from "../../bin/belay.mjs";

process.on("exit", () => script && writeFileSync(cache, script.createCachedData()));
