// People, roles, sign-in and API keys.
export { createAuth } from "./better-auth";
export { roleInput } from "./inputs";
export {
  type Caller,
  createKey,
  findCaller,
  issueKey,
  type KeyView,
  listKeys,
  personBehind,
} from "./keys";
export { createResetLink, createSetupLink, findLink, invite, revokeInvite } from "./links";
export { hasAnyUser, listPeople, type People } from "./people";
export { CLIENT_ADDRESS_HEADER, PASSWORD_LENGTH, PATH_HEADER } from "./policy";
export { redeemLink } from "./redeem-link";
export { type Actor, hasRole, requireRole, ROLES } from "./roles";
export { findActor, signIn, signOut } from "./sessions";
export { forAdmin, forApprover } from "./workflow";
