// The ledger of model calls, with its prices, caps and reports, and what other agents say they spend.
export type { AgentFigures } from "./agents/figures";
export { recordAgentSpend } from "./agents/record";
export { dropOldSeries } from "./agents/series";
export { telemetrySettings } from "./agents/set-up";
export { type AgentLine, type AgentsMonth, viewAgentSpend } from "./agents/view";
export {
  budgetInput,
  readBudget,
  readTimeZone,
  REVIEW_TIER,
  saveBudget,
  storeBudget,
} from "./budget";
export { addMonths, dayOf, isMonth, monthOf, nameMonth, startOf } from "./calendar";
export { correctCharge } from "./correct";
export {
  describeBudgetChange,
  describePrice,
  PROVIDER_NAMES,
  type Tier,
  TIER_NAMES,
  TIERS,
} from "./describe";
export { endOutdatedWarnings } from "./end-warnings";
export { exportLedger } from "./export";
export { watchHolds } from "./holds";
export { describeCallFailure, metered, PLANNER, recordPassedCall } from "./meter";
export { DOLLAR, exactDollars, formatDollars, isNearCap } from "./money";
export { type DatedPrice, findPaidPrice, findPrice, listPrices, type ModelName } from "./prices";
export type { Amounts, SpendLine } from "./report/amounts";
export { PACE_DAYS } from "./report/forecast";
export type { Latency, Settler, TopTier } from "./report/tiers";
export {
  type AssumedCall,
  type CapUse,
  type Day,
  type Spend,
  viewCaps,
  viewSpend,
} from "./report/view";
export type { Attribution } from "./reserve";
export { removePrice, savePrice } from "./save-price";
