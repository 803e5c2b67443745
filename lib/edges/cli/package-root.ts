import { dirname } from "node:path";

/** This code runs bundled, from the package's `dist` folder. */
export const PACKAGE_ROOT = dirname(import.meta.dirname);
