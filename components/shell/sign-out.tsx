"use client";

import { LogOut } from "lucide-react";
import type { ReactNode } from "react";
import { signOutAction } from "@/app/actions/session";
import { forgetDrafts } from "@/components/rules/editor/use-draft";
import { ActionForm, Submit } from "@/components/ui";

export function SignOut(): ReactNode {
  return (
    <ActionForm action={signOutAction} errorsAsToast>
      {/* Signing out does not reload the page, so its memory would pass to the next person. */}
      <Submit variant="quiet" aria-label="Sign out" title="Sign out" onClick={forgetDrafts}>
        <LogOut />
      </Submit>
    </ActionForm>
  );
}
