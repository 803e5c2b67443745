import type { ComponentProps, ReactNode } from "react";
import { Select } from "@/components/ui";
import { ROLES } from "@/lib/team/auth";

export function RoleSelect(props: ComponentProps<"select">): ReactNode {
  return <Select name="role" {...props} options={ROLES} />;
}
