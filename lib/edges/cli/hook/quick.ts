// The entry of `belay hook CLIENT` in its quick build, which leaves out the command line's parser.
import { parseArgs } from "node:util";
import { block, hook } from "./hook";
import { USUAL_WAIT } from "./wait";

const text = { type: "string" } as const;

try {
  const options = { rules: text, server: text, wait: { ...text, default: USUAL_WAIT } };
  const [, , , client = "", ...args] = process.argv;
  const { values } =
    args.length > 0 ? parseArgs({ args, options }) : { values: { wait: USUAL_WAIT } };
  void hook(client, values);
} catch (error) {
  block(error);
}
