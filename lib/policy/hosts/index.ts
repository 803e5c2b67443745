// Adds, changes, retires and resets the hosts that Belay works on.
export { checkHost, checkRulesFile, type HostSettings, modeInput, nameInput } from "./check-host";
export { getExternalHost, registerExternalHost } from "./external";
export { HOSTS_AT_ONCE, importSshHosts, listImportable } from "./import-ssh";
export { getPracticeHost, registerPracticeHost, resetPracticeHost } from "./practice";
export {
  forgetFormerNames,
  renameHost,
  retireHost,
  setRetired,
  storeName,
} from "./rename-and-retire";
export { recordGoverned, saveRuleSet } from "./rule-sets";
export {
  addLocalHost,
  addSshHost,
  changeHost,
  createHost,
  saveAgentRules,
  storeHost,
} from "./save-host";
