import { CircleUser, Pause } from "lucide-react";
import type { ReactNode } from "react";
import { pauseAction } from "@/app/actions/settings";
import { ActionForm, Link, Submit } from "@/components/ui";
import type { Pressing } from "@/lib/insight/views";
import { type Actor, hasRole } from "@/lib/team/auth";
import { Logo } from "./logo";
import { Navigation } from "./navigation";
import { SignOut } from "./sign-out";

export function Sidebar({ actor, pressing }: { actor: Actor; pressing: Pressing }): ReactNode {
  return (
    <aside className="flex shrink-0 gap-2 bg-surface max-md:items-center max-md:border-b max-md:py-1.5 max-md:pr-2 max-md:pl-4 md:sticky md:top-0 md:h-dvh md:w-52 md:flex-col md:gap-3 md:border-r md:p-3">
      <Link href="/overview" className="max-md:mr-auto md:px-1.5 md:py-2">
        <Logo />
      </Link>
      <Navigation waiting={pressing.waiting} />
      {hasRole(actor, "approver") && !pressing.pausedBy && (
        <ActionForm action={pauseAction} errorsAsToast>
          <Submit className="w-full">
            <Pause /> Pause execution
          </Submit>
        </ActionForm>
      )}
      <div className="flex items-center justify-between md:border-t md:pt-3 md:pl-2">
        <Link href="/account" title="Account" className="min-w-0 hover:text-accent max-md:p-3">
          <CircleUser className="text-muted md:hidden" />
          <span className="sr-only">Account of </span>
          <span className="block truncate font-medium max-md:sr-only">{actor.name}</span>
          <span className="block text-xs text-muted capitalize max-md:hidden">{actor.role}</span>
        </Link>
        <SignOut />
      </div>
    </aside>
  );
}
