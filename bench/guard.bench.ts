// The guard's speed, beside cc-safety-net and `find`. Commands are only checked, never run.
import { blastRadius } from "./guard/blast-radius";
import { quickDenials } from "./guard/denials";
import { healthDuringChecks } from "./guard/health";
import { inProcess, wholeProcess } from "./guard/per-command";
import { makeServer } from "./guard/server";
import { report } from "./report";

const FILES = 100_000;

const server = makeServer(FILES);
report(await inProcess(server));
report(await wholeProcess(server));
report(await blastRadius(server, FILES));
report(await quickDenials(server));
report(await healthDuringChecks());
