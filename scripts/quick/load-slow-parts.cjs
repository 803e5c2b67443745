// Stands in for lib/edges/cli/hook/load-slow-parts.ts. bin/belay.mjs answers to this name.
const NAME = "hook-slow-parts.js";

exports.loadSlowParts = () => require(NAME);
