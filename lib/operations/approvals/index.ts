// Requests to people: who may answer, the votes, and what a yes covers.
export { bindingOf, findLapse, keyedInputs, type Subject, whyOutdated } from "./binding";
export { targetOf } from "./confirmation";
export { describeConsequences, listConsequences } from "./consequences";
export { storeCovered } from "./coverage";
export { approve, breakGlass, reject, sendBack } from "./decide";
export { expireApproval } from "./expire";
export { type GrantOffer, offerGrant, revokeGrant } from "./grant-give";
export { deedsOf, GRANT_SPANS, type GrantSpan, spanOf } from "./grant-terms";
export { endOutdatedGrants, findGrant, holdsGrant, recordUse, whyEnded } from "./grant-use";
export { inheritApproval } from "./inherit";
export { notifyOfApproval } from "./notify";
export {
  dropGroup,
  followSsoGroups,
  type Group,
  groupNameInput,
  groupsNamedIn,
  listGroups,
  removeGroup,
  saveGroup,
  storeGroup,
} from "./groups";
export {
  type Candidate,
  findShortage,
  listCandidates,
  MAX_QUORUM,
  savePolicy,
  storePolicy,
} from "./policy";
export { type Escalation, newExpiry, requestApproval, type Terms, voidApproval } from "./request";
export { resubmit } from "./resubmit";
export { readTally, type Tally } from "./tally";
export { whyNotApprove } from "./why-not";
