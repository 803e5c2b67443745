import { FileText, MoveHorizontal, Scissors, ShieldX } from "lucide-react";
import type { ReactNode } from "react";
import { PAGES } from "@/components/attention/links";
import { Badge, type BadgeProps, CardList, RelativeTime, TextLink } from "@/components/ui";
import type { CutRow } from "@/lib/insight/gateway";
import type { CutKind } from "@/lib/platform/db";

export const CUT_LOOKS: Record<CutKind, BadgeProps> = {
  warned: { label: "Cut", tone: "caution", icon: Scissors },
  widened: { label: "Widened", tone: "good", icon: MoveHorizontal },
  refused: { label: "Refused", tone: "bad", icon: ShieldX },
  logged: { label: "Cut, from a log", tone: "caution", icon: FileText },
};

export function CutList({ cuts }: { cuts: CutRow[] }): ReactNode {
  return (
    <CardList label="Cut prompts">
      {cuts.map((cut) => (
        <li key={cut.id} className="flex items-center gap-3 px-4 py-2.5">
          <div className="min-w-0 grow wrap-anywhere">
            {cut.kind === "logged" ? (
              cut.message
            ) : (
              <TextLink href={`${PAGES.cuts}/${cut.id}`}>{cut.message}</TextLink>
            )}
            <p className="text-xs text-muted">
              <CutOrigin cut={cut} />
            </p>
          </div>
          <Badge {...CUT_LOOKS[cut.kind]} />
        </li>
      ))}
    </CardList>
  );
}

export function CutOrigin({ cut: { model, keyName, at } }: { cut: CutRow }): ReactNode {
  return (
    <>
      {model && `${model} · key “${keyName}” · `}
      <RelativeTime at={at} />
    </>
  );
}
