// The `belay` command. main.ts runs it.
export { program } from "./program";
