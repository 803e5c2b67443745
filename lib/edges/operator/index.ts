// Holds a cluster's agents to the rules at its API server, and serves the RuleSet and Task resources.
export { openCluster } from "./cluster";
export { startOperator } from "./operator";
