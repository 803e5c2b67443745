// Adds, changes and resets the hosts that Belay works on.
export { getExternalHost, registerExternalHost } from "./external";
export { getPracticeHost, registerPracticeHost, resetPracticeHost } from "./practice";
export { recordGoverned, saveRuleSet } from "./rule-sets";
export { addLocalHost, addSshHost, changeHost, saveAgentRules } from "./save-host";
