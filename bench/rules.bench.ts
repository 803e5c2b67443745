// How fast rules compile, and what packing them saves a real model. No command is run.
import { report } from "./report";
import { compileTimes } from "./rules/compile";
import { firstTokenTimes } from "./rules/first-token";

report(await compileTimes());
for await (const figures of firstTokenTimes()) report(figures);
