// How fast rules compile, and how soon a real model answers with them whole and packed. No command is run.
import { report } from "./report";
import { compileTimes } from "./rules/compile";
import { firstTokenTimes } from "./rules/first-token";

report(await compileTimes());
for await (const figures of firstTokenTimes()) report(figures);
