"use client";

// Here the navigation stays, so one broken page does not keep anyone from the queue.
export { PageError as default } from "@/components/shell/page-error";
