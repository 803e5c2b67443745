import clsx from "clsx";
import type { ReactNode } from "react";
import { Revealed, TEXT } from "@/components/ui";
import type { Finding } from "@/lib/engine/rules";
import { SEVERITY_LOOKS } from "./looks";

export type RemarkProps = Pick<Finding, "severity" | "message" | "fix" | "more">;

/** Something that is wrong with a line, and what to do about it. */
export function Remark({ severity, message, fix, more }: RemarkProps): ReactNode {
  const { tone, icon: Icon, label } = SEVERITY_LOOKS[severity];
  return (
    <span className="flex min-w-0 gap-1.5 font-sans text-xs/5 wrap-anywhere">
      <Icon role="img" aria-label={label} className={clsx("mt-0.75 size-3.5", TEXT[tone])} />
      <span>
        <Revealed text={message} />{" "}
        <span className="text-muted">
          <Revealed text={fix} /> {more ? `There are ${more} more like this.` : ""}
        </span>
      </span>
    </span>
  );
}
