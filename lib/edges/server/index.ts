// Builds the Context, serves the pages and the API, and starts the background work.
export { startBackground } from "./background";
export { streamChanges } from "./change-stream";
export { printAsJson } from "./json-logs";
export { closeContext, openContext } from "./open-context";
export { serve, type Serving } from "./serve";
