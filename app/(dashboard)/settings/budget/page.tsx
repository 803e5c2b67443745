import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { SettingsHeader } from "@/components/settings/settings-header";
import { BudgetForm } from "@/components/spend/budget-form";
import { PriceDialog } from "@/components/spend/price-dialog";
import { PriceList } from "@/components/spend/price-list";
import { Notice, Section } from "@/components/ui";
import { readTierSettings } from "@/lib/team/settings";
import { findPrice, listPrices, readBudget, REVIEW_TIER } from "@/lib/team/spend";

export const metadata: Metadata = { title: "Budget" };

export default async function BudgetPage(): Promise<ReactNode> {
  const { ctx, isAdmin } = await requireCaller();
  const budget = await readBudget(ctx.db);
  const { review } = await readTierSettings(ctx.db);
  const reviewer = review && { provider: review.provider, model: review.model };
  const isUnpriced =
    reviewer && !(await findPrice(ctx.db, budget, { ...reviewer, tier: REVIEW_TIER }));
  return (
    <>
      <SettingsHeader current="/settings/budget" isAdmin={isAdmin} />
      {isUnpriced && (
        <Notice
          tone="caution"
          title={`${reviewer.model} has no price`}
          actions={isAdmin && <PriceDialog label="Enter its price…" name={reviewer} />}
        >
          Review is not called until it has one.
        </Notice>
      )}
      <Section
        title="Budget"
        lead="Amounts are in US dollars. Every change goes into the audit log."
      >
        <BudgetForm budget={budget} mayEdit={isAdmin} />
      </Section>
      <Section
        title="Prices"
        lead="A paid model with no price is not called. A new price holds from the next call."
        actions={isAdmin && <PriceDialog label="Add a price…" />}
      >
        <PriceList prices={await listPrices(ctx.db)} mayEdit={isAdmin} />
      </Section>
    </>
  );
}
