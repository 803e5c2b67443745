// Gives and takes access, and ends the runs that relied on it.
export { finishSso, startSso } from "./single-sign-on";
export { changeUser, dropKey, revokeKey } from "./withdraw";
