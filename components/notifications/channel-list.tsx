import { Bell } from "lucide-react";
import type { ReactNode } from "react";
import { removeChannelAction, testChannelAction } from "@/app/actions/notifications";
import { ActionButton, CardList, Confirm, EmptyCard } from "@/components/ui";
import type { ChannelView } from "@/lib/team/notifications";
import { KIND_NAMES } from "./looks";

export function ChannelList({ channels }: { channels: ChannelView[] }): ReactNode {
  if (channels.length === 0) {
    return (
      <EmptyCard icon={Bell} title="Nobody is notified yet">
        Add the URL of a Slack incoming webhook, or of a receiver of your own.
      </EmptyCard>
    );
  }
  return (
    <CardList label="Channels">
      {channels.map(({ id: channelId, name, kind }) => (
        <li key={channelId} className="flex flex-wrap items-center gap-2 px-4 py-2.5">
          <div className="min-w-0 grow basis-56 wrap-anywhere">
            <p className="font-medium">{name}</p>
            <p className="text-xs text-muted">{KIND_NAMES[kind]}</p>
          </div>
          <ActionButton action={testChannelAction} values={{ channelId }} label="Send a test" />
          <Confirm
            verb="Remove"
            noun="channel"
            name={name}
            action={removeChannelAction}
            values={{ channelId }}
          >
            Belay forgets its URL, its secret and its deliveries, including those not yet sent.
          </Confirm>
        </li>
      ))}
    </CardList>
  );
}
