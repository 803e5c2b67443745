// The settings, by key, with what holds until one is saved. A stored format.
import { z } from "zod";
import { budgetSchema, parseStored, Provider, type Tx } from "@/lib/platform/db";

export const KEEP_LOADED_MINUTES = 1440;

const [text, number, flag] = [z.string(), z.number(), z.boolean()];

const limits = z.object({
  /** Null to suit the model. */
  contextWindow: number.nullable().default(null),
  /** Null to keep the model loaded for good. */
  keepLoadedMinutes: number.nullable().default(KEEP_LOADED_MINUTES),
  modelMinutes: number.default(10),
  commandMinutes: number.default(10),
  approvalMinutes: number.default(60),
  undoHours: number.default(24),
  /** Null to keep output for good. */
  retentionDays: number.nullable().default(null),
  muteFlaggedExamples: flag.default(false),
});

const tierModel = z.object({
  provider: z.enum(Provider),
  model: text,
  /** Empty for Ollama, whose address Belay finds by itself. */
  baseUrl: text,
  /** Null to suit the provider. */
  window: number.nullable(),
});

const triggers = z.object({
  confidenceBelow: number.default(70),
  riskFrom: number.default(50),
  onDelete: flag.default(true),
  onPermissions: flag.default(true),
  cpuPercent: number.default(30),
  cpuMinutes: number.default(5),
});

const tiers = z.object({
  /** Null for the one that Belay finds by itself. */
  planner: text.nullable().default(null),
  /** Null for the planner's. */
  verify: text.nullable().default(null),
  /** Where one is set, it holds in place of the Ollama model above. */
  hostedPlanner: tierModel.nullish(),
  hostedVerify: tierModel.nullish(),
  review: tierModel.nullable().default(null),
  triggers: triggers.prefault({}),
});

const gateway = z.object({
  onOverflow: z.enum(["warn", "widen", "refuse"]).default("warn"),
  widestWindow: number.default(32_768),
});

const SETTINGS = {
  limits: limits.prefault({}),
  tiers: tiers.prefault({}),
  gateway: gateway.prefault({}),
  /** `repeats`: whether a host's map is made again monthly, and after a rule or model change. */
  attention: z.object({ threshold: number.default(0.7), repeats: flag.default(true) }).prefault({}),
  /** `mayBreakGlass`: whether the person at an agent's keyboard may, while Belay is out of reach. */
  agents: z.object({ mayBreakGlass: flag.default(false) }).prefault({}),
  /** The service accounts of each RuleSet, by its host's name, as they were last put on record. */
  governed: z.record(text, z.array(text)).default({}),
  /** The variables that a configuration file named for each channel's secrets, by its name. */
  secretNames: z.record(text, z.object({ url: text, secret: text.optional() })).default({}),
  budget: budgetSchema.partial().optional(),
  /** Each tier's API key: sealed, or empty. */
  plannerKey: text.optional(),
  verifyKey: text.optional(),
  reviewKey: text.optional(),
  /** The login is empty where there is none. */
  prometheus: z.object({ address: text.nullable(), sealedLogin: text }).optional(),
  /** A backup's pause holds its time, until Belay first starts on it. */
  pause: z.object({ by: text.nullable(), backedUpAt: text.optional() }).optional(),
  /** For commands that print a link while the server is not theirs to ask. */
  publicUrl: text.optional(),
};

export type Limits = z.output<typeof limits>;
export type TierModel = z.output<typeof tierModel>;
export type Triggers = z.output<typeof triggers>;
export type TierSettings = z.output<typeof tiers>;
export type Values = { [Key in keyof typeof SETTINGS]: z.output<(typeof SETTINGS)[Key]> };

const SCHEMAS: { [Key in keyof Values]: z.ZodType<Values[Key]> } = SETTINGS;

export async function readValue<Key extends keyof Values>(tx: Tx, key: Key): Promise<Values[Key]> {
  const row = await tx.setting.findUnique({ where: { key } });
  return parseStored(SCHEMAS[key], row?.value, `Setting.value of row ${key}`);
}

export async function writeValue<Key extends keyof Values>(
  tx: Tx,
  key: Key,
  value: NonNullable<Values[Key]>,
): Promise<void> {
  await tx.setting.upsert({ where: { key }, create: { key, value }, update: { value } });
}
