"use client";

import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui";

/** On a phone, only the first banner shows until the rest are asked for. CSS counts them, as some hide themselves. */
export function BannerFold({ children }: { children: ReactNode }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <div className="group/fold hidden gap-2 has-[[data-banners]>*]:grid">
      <div
        data-banners
        className={clsx("grid min-w-0 gap-2 md:gap-3", !isOpen && "max-md:*:nth-[n+2]:hidden")}
      >
        {children}
      </div>
      <div className="hidden max-md:group-has-[[data-banners]>:nth-child(2)]/fold:grid">
        <Button aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? "Show only the first notice" : "Show the other notices"}
        </Button>
      </div>
    </div>
  );
}
