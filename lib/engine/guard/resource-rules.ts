// The `protect_resource` statements, which keep Terraform from destroying what they name.
import { type Constraint, meetsAddress } from "@/lib/engine/rules";
import { type Invocation, isHarmless, isKnown, nameOf, showHoles } from "@/lib/engine/shell";
import { breach, type Case, type Concern, doubt, firstAndMore } from "./concern";
import { foreseenOf, needsPreview } from "./foresight";

type Rule = Extract<Constraint, { kind: "protect_resource" }>;

const TERRAFORM = /^(terraform|tofu)$/;
/** These start Terraform themselves, so Belay gets no plan. */
const WRAPPER = /^(terragrunt|cdktf)$/;
const WRAPPER_MAY_LOSE = /^((apply|destroy)(-all)?|deploy|taint|state)$/;

export function checkResourceRules(theCase: Case): Concern[] {
  const { policy, effects, invocations } = theCase;
  const acting = invocations.filter((call) =>
    effects.some((it) => it.by === call && !isHarmless(it)),
  );
  return policy.constraints.flatMap((rule) =>
    rule.kind === "protect_resource"
      ? acting.flatMap((it) => checkCall(rule, it, theCase) ?? [])
      : [],
  );
}

function checkCall(rule: Rule, call: Invocation, theCase: Case): Concern | undefined {
  const program = nameOf(call.program);
  const words = call.args.filter((it) => !it.startsWith("-"));
  const unclear = (why: string): Concern =>
    doubt(rule, `May destroy ${rule.address}, which is protected: ${why}.`);
  if (WRAPPER.test(program) && words.some((it) => WRAPPER_MAY_LOSE.test(it)))
    return unclear(`Belay cannot see the plan of ${program}`);
  if (!TERRAFORM.test(program)) return undefined;

  const subcommand = words.slice(0, /^(state|workspace)$/.test(words[0] ?? "") ? 2 : 1).join(" ");
  const { operands = [] } = call;
  switch (subcommand) {
    case "apply":
    case "destroy":
      return checkPlan(rule, call, subcommand, theCase);
    case "taint":
      return checkAddresses(rule, operands, (what) => `mark ${what} for replacement`);
    case "state rm":
      return checkAddresses(rule, operands, (what) => `remove ${what} from the state`);
    case "state mv": {
      const [from = "", to = ""] = operands;
      const isStillNamed = to !== from && meetsAddress(rule.address, to) === "yes";
      const staysInState = !call.args.some((it) => /^--?state-out\b/.test(it));
      if (isStillNamed && staysInState) return undefined;
      return checkAddresses(
        rule,
        staysInState ? [from] : operands,
        (what) => `move ${what} out of this rule's reach`,
      );
    }
    case "state push":
    case "workspace delete":
      return unclear(`"${subcommand}" can drop any resource from the state`);
    default:
      return isKnown(subcommand) ? undefined : unclear("its subcommand is only known once it runs");
  }
}

function checkPlan(rule: Rule, call: Invocation, verb: string, theCase: Case): Concern | undefined {
  const foreseen = foreseenOf(theCase, call);
  for (const { verb, names, harm } of foreseen.flatMap(({ actions }) => actions)) {
    const lost = harm ? names.filter((it) => meetsAddress(rule.address, it) !== "no") : [];
    if (lost.length > 0)
      return breach(
        rule,
        `Its plan ${verb.toLowerCase()} ${firstAndMore(lost)}, which is protected.`,
      );
  }
  if (foreseen.length > 0 && foreseen.every((it) => it.isWhole)) return undefined;

  const destroys = verb === "destroy" || call.args.some((it) => /^--?destroy(=true)?$/.test(it));
  const aimedAt = valuesOf(call, destroys ? "target" : "replace").filter(
    (it) => meetsAddress(rule.address, it) === "yes",
  );
  if (aimedAt.length > 0)
    return checkAddresses(rule, aimedAt, (what) => `${destroys ? "destroy" : "replace"} ${what}`);
  return needsPreview(
    rule,
    `May destroy ${rule.address}, which is protected. Only a plan can tell.`,
  );
}

function checkAddresses(
  rule: Rule,
  given: string[],
  deed: (what: string) => string,
): Concern | undefined {
  const meeting = (match: string): string =>
    showHoles(firstAndMore(given.filter((it) => meetsAddress(rule.address, it) === match)));
  const [sure, possible] = [meeting("yes"), meeting("maybe")];
  if (sure) return breach(rule, `Would ${deed(sure)}, and ${rule.address} is protected.`);
  if (!possible) return undefined;
  return doubt(rule, `Would ${deed(possible)}, which may hold the protected ${rule.address}.`);
}

/** Of `-name=value` and `-name value`, with one dash or two. */
function valuesOf({ args }: Invocation, name: string): string[] {
  return args.flatMap((word, at) => {
    const [, option, joined] = /^--?([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    return option === name ? (joined ?? args[at + 1] ?? []) : [];
  });
}
