import { CircleCheck, Search, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Button, CardList, FilterForm, Input, Link, Select } from "@/components/ui";
import type { HostFilter, HostRow } from "@/lib/insight/views";
import type { Host, LoadSample } from "@/lib/platform/db";

const SHOWN = { all: "All in use", troubled: "Needs a look", retired: "Retired" };

export function HostFilters({ filter }: { filter: HostFilter }): ReactNode {
  const label = "Search names, addresses and groups";
  return (
    <FilterForm action="/settings/hosts" role="search" className="flex gap-2">
      <Input
        type="search"
        name="q"
        aria-label={label}
        placeholder={label}
        defaultValue={filter.q}
      />
      <Select
        name="show"
        aria-label="Show"
        defaultValue={filter.show}
        options={SHOWN}
        className="shrink-0"
      />
      <Button type="submit" aria-label="Search">
        <Search />
      </Button>
    </FilterForm>
  );
}

export function HostList({ rows }: { rows: HostRow[] }): ReactNode {
  return (
    <CardList label="Hosts">
      {rows.map(({ host, sample, troubles }) => (
        <li key={host.id}>
          <Link
            href={`/settings/hosts/${host.id}`}
            className="flex flex-wrap items-center gap-x-3 gap-y-1.5 px-4 py-2.5 hover:bg-sunken/60"
          >
            <div className="min-w-0 grow basis-56 wrap-anywhere">
              <p className="font-medium">{host.name}</p>
              <p className="text-xs text-muted">
                {[describePlace(host), host.mode, host.groupName && `in ${host.groupName}`]
                  .filter(Boolean)
                  .join(" · ")}
              </p>
            </div>
            {sample && <p className="text-xs text-muted tabular-nums">{describeLoad(sample)}</p>}
            {troubles.map((label) => (
              <Badge key={label} tone="caution" icon={TriangleAlert} label={label} />
            ))}
            {sample && troubles.length === 0 && (
              <Badge tone="good" icon={CircleCheck} label="Healthy" />
            )}
            {host.retiredAt && <Badge label="Retired" />}
          </Link>
        </li>
      ))}
    </CardList>
  );
}

export function describePlace({ kind, address }: Host): string {
  if (kind === "practice") return "A folder of samples";
  return kind === "ssh" ? `Over SSH, at ${address}` : "This machine";
}

function describeLoad({ cpuPercent, memoryPercent, diskPercent }: LoadSample): string {
  return Object.entries({ CPU: cpuPercent, memory: memoryPercent, disk: diskPercent })
    .flatMap(([name, percent]) => (percent === null ? [] : `${name} ${Math.round(percent)}%`))
    .join(" · ");
}
