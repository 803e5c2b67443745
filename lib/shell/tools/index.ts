import type { Tool } from "../context";
import { ARCHIVES } from "./archives";
import { COPYING } from "./copying";
import { DISKS } from "./disks";
import { EDITORS } from "./editors";
import { FILES } from "./files";
import { FIND } from "./find";
import { NETWORK } from "./network";
import { PROCESSES } from "./processes";
import { REMOTE } from "./remote";
import { SERVICES } from "./services";
import { SHELLS } from "./shells";
import { runSpec } from "./spec";
import { SYSTEM } from "./system";
import { TEXT } from "./text";
import { TRANSFERS } from "./transfers";
import { WRAPPERS } from "./wrappers";
import { XARGS } from "./xargs";

const FAMILIES = [
  ARCHIVES,
  COPYING,
  DISKS,
  EDITORS,
  FILES,
  FIND,
  NETWORK,
  PROCESSES,
  REMOTE,
  SERVICES,
  SHELLS,
  SYSTEM,
  TEXT,
  TRANSFERS,
  WRAPPERS,
  XARGS,
];

/** Every program that Belay knows, by name. Any other is unknown. */
export const TOOLS = new Map<string, Tool>(
  FAMILIES.flatMap(Object.entries).flatMap(([names, description]) => {
    const tool: Tool =
      typeof description === "function" ? description : (call) => runSpec(description, call);
    return (names.match(/\S+/g) ?? []).map((name) => [name, tool] as const);
  }),
);
