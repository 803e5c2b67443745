// Stands in for lib/edges/cli/hook/load-slow-parts.ts. bin/quick.cjs answers to this name.
const NAME = "belay:hook-slow-parts";

exports.loadSlowParts = () => require(NAME);
