// The configuration file. Teams keep it in git, so it only gains optional keys.
import { z } from "zod";
import { typedText, wholeNumber } from "@/lib/base";
import { groupNameInput, MAX_QUORUM } from "@/lib/operations/approvals";
import { alertRuleInput } from "@/lib/operations/incidents";
import { modeInput, nameInput } from "@/lib/policy/hosts";
import { emailInput } from "@/lib/team/auth";
import { channelInput } from "@/lib/team/notifications";
import { budgetInput } from "@/lib/team/spend";

const MOST_ITEMS = 2000;

// The file is read with every value as text, so that a name such as 007 or `no` stays as it is.
const flag = z.preprocess(
  (typed) => z.stringbool().safeParse(typed).data ?? typed,
  z.boolean("Write true or false."),
);

function choice<Choice extends z.ZodType>(values: Choice): z.ZodType<z.output<Choice>> {
  return z.preprocess((typed) => (typeof typed === "string" ? typed.toLowerCase() : typed), values);
}

/** One name, or several between commas, count as a list too. */
function names<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  const split = (typed: unknown): unknown => (typeof typed === "string" ? typed.split(",") : typed);
  return z.preprocess(split, list(item));
}

function list<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z
    .array(item, 'A list is expected here. Start each item with "- ".')
    .max(MOST_ITEMS, `The list is over the limit of ${MOST_ITEMS} items.`);
}

function keys<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).join(", ");
  return z.strictObject(shape, {
    error: ({ code }) =>
      code === "unrecognized_keys" ? `Use ${known}.` : `Keys are expected here: ${known}.`,
  });
}

function text(label: string, about: string): z.ZodOptional<z.ZodString> {
  return typedText(label, 1000).optional().describe(about);
}

function variable(label: string): z.ZodString {
  const message = `${label} takes the name of an environment variable, never the secret itself.`;
  return typedText(label, 2000)
    .overwrite((typed) => typed.replace(/^\$\{?(\w+)\}?$/, "$1"))
    .regex(/^(?!whsec_)[A-Za-z_]\w{0,99}$/, message);
}

const quorum = wholeNumber("The quorum", 1, MAX_QUORUM);

/** What is left out stays as it is, so that a file which was cut short loosens nothing. */
const approvals = keys({
  quorum: quorum.optional().describe("How many people must approve a command. The default is 1."),
  high_risk_quorum: quorum.optional().describe("The same for high risk. At least `quorum`."),
  solo: flag.optional().describe("Whether people may approve their own runs. By default they may."),
  approvers: names(emailInput).optional().describe("Emails. With `[]`, every approver may."),
}).prefault({});

const host = keys({
  name: nameInput("The name"),
  formerly: names(nameInput("The name")).default([]).describe("A host of such a name is renamed."),
  kind: choice(z.enum(["ssh", "local", "practice"], "The kind must be ssh, local or practice.")),
  address: text("The address", "For `ssh`: a name from the ssh config, or user@host."),
  fingerprint: text("The fingerprint", "For `ssh`: its host key, as `ssh-keygen -l` prints it."),
  folder: text("The folder", "Where commands run. Not for the practice host."),
  rules: text("The rule file", "A path on Belay's own machine. Not for the practice host."),
  mode: choice(modeInput)
    .optional()
    .describe("What runs without a person. The default is `supervised`."),
  group: nameInput("The group").optional().describe("One task can go to all hosts of a group."),
  kube_context: text("The context", "The Kubernetes context that its commands stay in."),
  sudo: flag.default(false).describe("Whether commands may use sudo."),
  approvers_waive: flag.default(false).describe("Whether approvers, too, may waive a rule."),
  approvals,
});

const group = keys({
  name: groupNameInput.describe("As `decided_by` writes it."),
  quorum: quorum.default(1).describe("How many members must approve."),
  members: names(emailInput).default([]).describe("Emails. They need not have joined yet."),
  sso_group: text("The provider's group", "Takes the members from this group at sign-in."),
  channel: text("The channel", "Where its requests go. The default is every channel."),
}).refine(({ members, sso_group: ssoGroup }) => !ssoGroup || members.length === 0, {
  message: "A group has either members or an sso_group.",
  path: ["sso_group"],
});

const channel = keys({
  name: channelInput.shape.name,
  kind: choice(channelInput.shape.kind),
  url_env: variable("url_env").describe("The variable that holds its URL."),
  secret_env: variable("secret_env")
    .optional()
    .describe("The same for a webhook's signing secret."),
});

const alertRule = keys({
  labels: alertRuleInput.shape.matchers.describe('Such as `alertname="DiskFull"`.'),
  task: alertRuleInput.shape.task.describe("What the planner is asked to do."),
  host: nameInput("The host"),
  query: typedText("The query", 2000).optional().describe("PromQL for the incident's chart."),
});

const amounts = budgetInput.shape;

/** The file's key for each part of the budget. */
export const BUDGET_KEYS = {
  reviewCap: "review_cap",
  overallCap: "overall_cap",
  livePercent: "live_percent",
  timeZone: "time_zone",
  planEstimate: "plan_estimate",
  verifyEstimate: "verify_estimate",
  reviewEstimate: "review_estimate",
} as const;

const budget = keys({
  review_cap: amounts.reviewCap.describe("Dollars a month for Review."),
  overall_cap: amounts.overallCap.describe("Dollars a month for all paid models."),
  live_percent: amounts.livePercent.describe("The share of each cap that only runs may use."),
  time_zone: amounts.timeZone.describe("Where a month begins, such as Europe/Berlin."),
  plan_estimate: amounts.planEstimate.describe("Dollars for 1,000 calls to a local planner."),
  verify_estimate: amounts.verifyEstimate.describe("The same for Verify."),
  review_estimate: amounts.reviewEstimate.describe("The same for Review."),
});

export const configSchema = keys({
  hosts: list(host).optional(),
  agents: keys({
    rules: text("The rule file", "The team's rules, which every hook fetches."),
    approvals,
  }).optional(),
  approver_groups: list(group).optional(),
  channels: list(channel).optional(),
  alert_rules: list(alertRule).optional().describe("The first that matches an alert applies."),
  budget: budget.optional(),
});

export type Config = z.output<typeof configSchema>;
export type HostEntry = z.output<typeof host>;
export type ApprovalsEntry = z.output<typeof approvals>;
export type GroupEntry = z.output<typeof group>;
export type ChannelEntry = z.output<typeof channel>;
export type AlertRuleEntry = z.output<typeof alertRule>;

export function configJsonSchema(): object {
  return z.toJSONSchema(configSchema, { io: "input" });
}

export function secretNamesIn({ channels = [] }: Config): string[] {
  return channels.flatMap((it) => (it.secret_env ? [it.url_env, it.secret_env] : it.url_env));
}
