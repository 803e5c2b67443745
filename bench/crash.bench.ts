// Belay is killed again and again while it works, and then its disk is filled.
import { fillTheDisk } from "./crash/full-disk";
import { killRepeatedly } from "./crash/kills";
import { report } from "./report";

console.log("A full disk");
report(await fillTheDisk(process.env.BELAY_SMALL_DISK ?? ""));
console.log("\nkill -9");
report(await killRepeatedly(process.argv.includes("--quick") ? 10 : 200));
