// Answers a Kubernetes API server about agents' requests, and starts the runs that Tasks ask for.
export { type Admission, type Admitted, createAdmission, type Sent } from "./admit";
export { cancelTask, listOpenTasks, startTaskOnce } from "./tasks";
