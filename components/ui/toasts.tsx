"use client";

import { X } from "lucide-react";
import { Toast } from "radix-ui";
import { createContext, type ReactNode, useState } from "react";
import { Button } from "./button";

/** Shows a message that must outlive the form that it is about. */
export const ToastContext = createContext<(message: string) => void>(() => undefined);

export function Toasts({ children }: { children: ReactNode }): ReactNode {
  const [message, setMessage] = useState<string | null>(null);
  return (
    <Toast.Provider duration={Infinity}>
      <ToastContext value={setMessage}>{children}</ToastContext>
      <Toast.Root
        open={message !== null}
        onOpenChange={() => setMessage(null)}
        className="flex items-center gap-3 rounded-lg border border-line-strong bg-surface py-2 pr-2 pl-4 shadow-lg"
      >
        <Toast.Description className="grow">{message}</Toast.Description>
        <Toast.Close asChild>
          <Button variant="quiet" aria-label="Dismiss">
            <X />
          </Button>
        </Toast.Close>
      </Toast.Root>
      <Toast.Viewport className="fixed inset-x-4 bottom-20 z-50 md:bottom-4 md:left-auto md:w-96" />
    </Toast.Provider>
  );
}
