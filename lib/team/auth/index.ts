// People, roles, sign-in and API keys.
export { createAuth } from "./better-auth";
export { emailInput, roleInput } from "./inputs";
export { type Caller, findCaller, personBehind, requireHost } from "./key-callers";
export { createKey, hostIdsOf, issueKey, type KeyView, listKeys } from "./keys";
export {
  createResetLink,
  createSetupLink,
  createSignInLink,
  findLink,
  invite,
  revokeInvite,
} from "./links";
export { type Redirect, SSO_PROVIDER_ID } from "./oidc";
export type { Identity } from "./oidc-claims";
export {
  addPasskey,
  askForPasskey,
  beginPasskey,
  confirmPasskey,
  listPasskeys,
  type PasskeyView,
  removeAllPasskeys,
  removePasskey,
  whyNoPasskeys,
} from "./passkeys";
export {
  addPerson,
  getEnabledPerson,
  hasAnyUser,
  JOINED,
  keepPlaceFor,
  listPeople,
  type People,
  ssoGroupsOf,
} from "./people";
export { CLIENT_ADDRESS_HEADER, PASSWORD_LENGTH, PATH_HEADER, SSO_KEY_DAYS } from "./policy";
export { proofLeftMs, requireProof } from "./proof";
export { redeemLink, redeemSignInLink } from "./redeem-link";
export { type Actor, hasRole, requireRole, ROLES } from "./roles";
export { changePassword, findActor, signIn, signOut } from "./sessions";
export { readSignOnSettings, roleFor, type SsoSettings } from "./sign-on-settings";
export { forAdmin, forApprover } from "./workflow";
