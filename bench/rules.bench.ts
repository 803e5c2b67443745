// How fast rules compile, whether the server answers meanwhile, and how soon a real model answers with
// them whole and packed. `--quick` leaves out the model. No command is run.
import { report } from "./report";
import { compileTimes } from "./rules/compile";
import { firstTokenTimes } from "./rules/first-token";
import { healthTimes } from "./rules/health";

report(await compileTimes());
report(await healthTimes());
if (!process.argv.includes("--quick"))
  for await (const figures of firstTokenTimes()) report(figures);
