import type { Family } from "../spec";
import { RCLONE } from "./rclone";
import { REPOSITORIES } from "./repositories";

export const BACKUPS: Family = { ...RCLONE, ...REPOSITORIES };
