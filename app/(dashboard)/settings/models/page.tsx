import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { ModelNotice } from "@/components/model/model-notice";
import { SettingsHeader } from "@/components/settings/settings-header";
import { ModelForm } from "@/components/tiers/model-form";
import { PlannerScore } from "@/components/tiers/planner-score";
import { Score } from "@/components/tiers/score";
import { TriggersForm } from "@/components/tiers/triggers-form";
import { Notice, Section } from "@/components/ui";
import { viewTiers } from "@/lib/agents/tiers";

export const metadata: Metadata = { title: "Models" };

export default async function ModelsPage(): Promise<ReactNode> {
  const { ctx, actor, isAdmin } = await requireCaller();
  const view = await viewTiers(ctx);
  const shared = { installed: view.installed, mayEdit: isAdmin };
  return (
    <>
      <SettingsHeader current="/settings/models" isAdmin={isAdmin} />
      <Section title="Plan" lead="Turns a task into commands.">
        <ModelNotice initial={ctx.models.status()} actor={actor} />
        <PlannerScore score={view.plannerScore} />
        <ModelForm {...view.planner} {...shared} />
      </Section>
      <Section title="Verify" lead="Checks each change that waits for a person against the rules.">
        <Score score={view.score} isTesting={view.isTesting} />
        {(view.verify.chosen ?? view.planner.chosen)?.provider === "anthropic" && (
          <Notice tone="caution" title="Anthropic gives no log-probabilities">
            Belay cannot tell how sure the verifier is. Its objections count, but its agreement
            shows as unsure, and calls Review.
          </Notice>
        )}
        <ModelForm {...view.verify} {...shared} />
      </Section>
      <Section title="Review" lead="Reads all the rules, and advises on the changes that need it.">
        <ModelForm {...view.review} {...shared} />
      </Section>
      <Section title="When Review is called" lead="Any one of these is enough.">
        <TriggersForm triggers={view.triggers} mayEdit={isAdmin} />
      </Section>
    </>
  );
}
