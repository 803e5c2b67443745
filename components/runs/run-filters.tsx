"use client";

import { Search } from "lucide-react";
import type { ChangeEvent, ReactNode } from "react";
import { Button, FilterForm, Input, type Named, Select } from "@/components/ui";
import type { RunFilter } from "@/lib/operations/runs";
import { RUN_LOOKS } from "./looks";

interface RunFiltersProps {
  filter: RunFilter;
  hosts: Named[];
}

export function RunFilters({ filter, hosts }: RunFiltersProps): ReactNode {
  return (
    <FilterForm action="/runs" role="search" className="grid grid-cols-2 gap-2 md:flex">
      <div className="col-span-2 flex grow gap-2">
        <Input
          type="search"
          name="q"
          aria-label="Search tasks and commands"
          placeholder="Search tasks and commands"
          defaultValue={filter.q}
        />
        <Button type="submit" aria-label="Search">
          <Search />
        </Button>
      </div>
      <Select
        name="status"
        aria-label="Status"
        defaultValue={filter.status}
        onChange={submit}
        options={RUN_LOOKS}
      >
        <option value="">Any status</option>
      </Select>
      <Select
        name="host"
        aria-label="Host"
        defaultValue={filter.host}
        onChange={submit}
        options={hosts}
      >
        <option value="">Any host</option>
      </Select>
    </FilterForm>
  );
}

function submit(event: ChangeEvent<HTMLSelectElement>): void {
  event.currentTarget.form?.requestSubmit();
}
