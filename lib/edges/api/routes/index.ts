import type { Route } from "../route";
import { APPROVAL_ROUTES } from "./approvals";
import { CHECK_ROUTES } from "./checks";
import { CONFIG_ROUTES } from "./config";
import { INCIDENT_ROUTES } from "./incidents";
import { RUN_ROUTES } from "./runs";
import { SPEND_ROUTES } from "./spend";

/** Programs rely on every one of these, so only add to them. */
export const ROUTES: Route[] = [
  ...RUN_ROUTES,
  ...CHECK_ROUTES,
  ...APPROVAL_ROUTES,
  ...INCIDENT_ROUTES,
  ...SPEND_ROUTES,
  ...CONFIG_ROUTES,
];
