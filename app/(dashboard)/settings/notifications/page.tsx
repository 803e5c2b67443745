import { Bell } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { requireCaller } from "@/app/_lib/caller";
import { ChannelForm } from "@/components/notifications/channel-form";
import { ChannelList } from "@/components/notifications/channel-list";
import { DeliveryList } from "@/components/notifications/delivery-list";
import { SettingsHeader } from "@/components/settings/settings-header";
import { EmptyState, Section } from "@/components/ui";
import { listChannels, listDeliveries } from "@/lib/team/notifications";

export const metadata: Metadata = { title: "Notifications" };

export default async function NotificationsPage(): Promise<ReactNode> {
  const { ctx, actor, isAdmin } = await requireCaller();
  const deliveries = isAdmin ? await listDeliveries(ctx.db, actor) : [];
  return (
    <>
      <SettingsHeader current="/settings/notifications" isAdmin={isAdmin} />
      {isAdmin ? (
        <>
          <Section
            title="Channels"
            lead="Every channel gets approval requests and their reminders, rule changes, runs that need a look, incidents and emergencies."
          >
            <ChannelList channels={await listChannels(ctx.db, actor)} />
          </Section>
          <Section
            title="Add a channel"
            lead={`Links in messages start with ${ctx.config.publicUrl}, which --public-url sets.`}
          >
            <ChannelForm />
          </Section>
        </>
      ) : (
        <EmptyState icon={Bell} title="Approvals can be announced in Slack or by webhook">
          Ask an admin to add a channel.
        </EmptyState>
      )}
      {deliveries.length > 0 && (
        <Section title="Recent deliveries">
          <DeliveryList deliveries={deliveries} />
        </Section>
      )}
    </>
  );
}
