import type { ReactNode } from "react";
import { ruleHref } from "@/components/rules/links";
import { Command, Notice, TextLink } from "@/components/ui";
import type { Allowance } from "@/lib/insight/views";
import type { Host } from "@/lib/platform/db";

const REACH: Record<Allowance["key"], string> = {
  allow_run: "It makes these words routine in any folder, with or without sudo.",
  allow_delete: "It makes deleting these paths routine, by any command.",
};

type AllowanceOfferProps = { allowance: Allowance; host: Host };

export function AllowanceOffer({ allowance, host }: AllowanceOfferProps): ReactNode {
  const { key, text, approvals } = allowance;
  return (
    <Notice
      tone="neutral"
      title={`This command was approved the last ${approvals} times on ${host.name}`}
    >
      <div className="space-y-2">
        <p>
          With this in the rules, the guard would allow it. {REACH[key]}
          {host.mode !== "autonomous" &&
            ` In ${host.mode} mode it would still wait, as an ordinary command.`}
        </p>
        <Command text={text} />
        <TextLink href={ruleHref(host.id, {}, "/rules/edit")}>Open the rule editor</TextLink>
      </div>
    </Notice>
  );
}
