import type { Family } from "../spec";
import { POSTGRES_BACKUPS } from "./postgres";
import { RCLONE } from "./rclone";
import { REPOSITORIES } from "./repositories";

export const BACKUPS: Family = { ...POSTGRES_BACKUPS, ...RCLONE, ...REPOSITORIES };
