"use client";

import Form from "next/form";
import type { ComponentProps, ReactNode } from "react";
import { useFormStatus } from "react-dom";
import { LoadingBar } from "./loading-bar";

/** Puts its fields into the URL. A bar shows while that page loads. */
export function FilterForm({ children, ...props }: ComponentProps<typeof Form>): ReactNode {
  return (
    <Form prefetch={false} {...props}>
      {children}
      <Pending />
    </Form>
  );
}

function Pending(): ReactNode {
  return useFormStatus().pending && <LoadingBar />;
}
