import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./globals.css";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Toasts } from "@/components/ui";

export const metadata: Metadata = {
  title: { default: "Belay", template: "%s · Belay" },
  icons: { icon: { url: "/icon.svg", type: "image/svg+xml" } },
};

// Every page depends on who asks, and carries a nonce.
export const dynamic = "force-dynamic";

export default function RootLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <html lang="en">
      <body>
        <Toasts>{children}</Toasts>
      </body>
    </html>
  );
}
