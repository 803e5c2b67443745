"use client";

import type { ReactNode } from "react";
import { removeChannelAction } from "@/app/actions/notifications";
import { ActionForm, Submit } from "@/components/ui/action-form";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";

export function RemoveChannel({ channelId, name }: { channelId: number; name: string }): ReactNode {
  return (
    <Dialog
      trigger={<Button>Remove…</Button>}
      title={`Remove ${name}?`}
      description="Belay forgets its URL, its secret and its deliveries, including those not yet sent."
    >
      <ActionForm action={removeChannelAction} values={{ channelId }} errorsAsToast>
        <Submit variant="danger">Remove channel</Submit>
      </ActionForm>
    </Dialog>
  );
}
