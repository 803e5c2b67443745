import type { Family } from "../spec";
import { withNegatableSwitches } from "../switches";
import { RCLONE } from "./rclone";
import { REPOSITORIES } from "./repositories";

export const BACKUPS: Family = withNegatableSwitches({ ...RCLONE, ...REPOSITORIES });
