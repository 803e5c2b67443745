// Compiles Markdown rule files into constraints, lints them and packs them into prompts.
export { meetsAddress } from "./addresses";
export { describeUnsettled } from "./account/describe";
export { type OpenPassage, openPassagesOf, openPassageSteps } from "./account/open-passages";
export {
  draftStatements,
  LINE_START,
  withBlock,
  withRemark,
  withStatements,
} from "./account/settle";
export { adviceOf } from "./assistant/advice";
export { lostInRewrite } from "./assistant/lost";
export { proposeEdits } from "./assistant/propose";
export type { Proposal } from "./assistant/types";
export { spellEffect } from "./by-effect";
export {
  compareConstraints,
  compareSteps,
  type Comparison,
  type Difference,
  meaningOf,
  notImplied,
  notImpliedSteps,
  statedConstraints,
  statedSteps,
} from "./compare";
export { APPROVERS, asksPerson, GROUP_NAME, isGroup, KEYBOARD, withoutKeyboard } from "./deciders";
export { describeConstraint, describeReach, spokenCommand, toStatement } from "./describe";
export { mistake } from "./fields";
export { bodyOf } from "./front-matter";
export { claimsOf, claimSteps, placeOf, textOf } from "./graph/claims";
export { bars, findClashes, isPermission } from "./graph/infer";
export { coverOf } from "./graph/paths";
export { toTurtle } from "./graph/turtle";
export type { Claim, Judge, Predicate, Ruling } from "./graph/types";
export { importsOf } from "./imports";
export {
  countEnforced,
  isAllowance,
  isRestriction,
  isScoped,
  isUnsettled,
  permitsPath,
  REACH,
  type Unsettled,
} from "./kinds";
export { lintRules } from "./lint/lint";
export { unstatedPermissions, withPermission } from "./lint/permissions";
export { findingOfError } from "./lint/problems";
export { type Finding, isAboutPosition, type LintReport, type LintSeverity } from "./lint/types";
export { consequenceOf } from "./lint/unsettled";
export { isRule, sentencesOf } from "./lint/wording";
export { maskRules, maskSteps } from "./mask";
export { coreOf, join } from "./packing/core";
export { exampleKey, isExample } from "./packing/examples";
export { listCritical, type Packing, packRules } from "./packing/pack";
export { nameSome } from "./packing/record";
export { type Selection, selectRules } from "./packing/select";
export { chooseForTask, type Packed, packWithoutModel } from "./packing/without-model";
export { compileRules, compileSteps, parseRules, tidyText, withoutPermissions } from "./parse";
export { isCritical, isLeadIn, plain } from "./passages";
export { isOnSchedule, isZone, wallClock } from "./schedule";
export { readSettings, zonesOf } from "./settings/read";
export { indexSections } from "./settings/section-names";
export { toKey } from "./settings/yaml";
export { withZones, type Zones } from "./settings/zones";
export {
  chooseFiles,
  folderOf,
  isSameLine,
  lineAt,
  MAIN_FILES,
  pathsOf,
  SETTINGS_FILES,
} from "./sources";
export {
  type RuleSources,
  ruleSourcesSchema,
  type Skipped,
  type SourceFile,
} from "./sources-schema";
export { ruledPassagesOf, type Standing, type WordedRule, wordedRulesOf } from "./standing";
export type {
  Condition,
  Constraint,
  EffectRule,
  Environment,
  Proof,
  Passage,
  Recipe,
  RuleSet,
  Scope,
  Source,
} from "./types";
