import { quote } from "@/lib/engine/shell";

/** Commands that no grammar reads. The system's own Python, as a version manager's needs a HOME. */
export const python = (code: string) => `/usr/bin/python3 -c ${quote(code)}`;
export const perl = (code: string) => `perl -e ${quote(code)}`;
