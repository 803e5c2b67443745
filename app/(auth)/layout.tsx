import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";
import { Card } from "@/components/ui";

export default function AuthLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto max-w-sm space-y-4 px-4 pt-[12dvh]">
      <Logo />
      <Card className="space-y-5 p-5">{children}</Card>
    </main>
  );
}
