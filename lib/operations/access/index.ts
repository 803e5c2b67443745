// Takes access from a person or a key, and ends the runs that relied on it.
export { changeUser, revokeKey } from "./withdraw";
