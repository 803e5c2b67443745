#!/usr/bin/env node
import { existsSync } from "node:fs";

const cli = new URL("../dist/main.js", import.meta.url);
if (existsSync(cli)) {
  await import(cli.href);
} else {
  console.error("Belay is not built yet. Run `npm ci && npm run build` in its folder.");
  process.exitCode = 2;
}
