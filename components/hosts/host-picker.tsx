import type { ReactNode } from "react";
import { Button, FilterForm, type Named, PillLinks, Select } from "@/components/ui";

const MOST_PILLS = 6;

type HostPickerProps = { page: string; host: Named; hosts: Named[] };

/** Opens the same page for another host. */
export function HostPicker({ page, host, hosts }: HostPickerProps): ReactNode {
  const hrefOf = (id: number): string => `${page}?host=${id}`;
  if (hosts.length <= MOST_PILLS) {
    const tabs = hosts.map(({ id, name }) => ({ href: hrefOf(id), label: name }));
    return <PillLinks label="Hosts" tabs={tabs} current={hrefOf(host.id)} />;
  }
  return (
    <FilterForm key={host.id} action={page} className="flex min-w-0 gap-2">
      <Select name="host" aria-label="Host" defaultValue={host.id} options={hosts} />
      <Button type="submit">Show</Button>
    </FilterForm>
  );
}
