import type { ReactNode } from "react";
import { Button, DateRangeFields, Field, FilterForm, Options, Select } from "@/components/ui";
import { type AuditFilter, type AuditPage, KINDS } from "@/lib/team/audit";

interface AuditFiltersProps {
  filter: AuditFilter;
  people: AuditPage["people"];
}

export function AuditFilters({ filter, people }: AuditFiltersProps): ReactNode {
  return (
    <FilterForm
      action="/audit"
      role="search"
      className="grid grid-cols-2 items-end gap-2 lg:grid-cols-[repeat(4,minmax(0,1fr))_auto]"
    >
      <Field label="Kind">
        <Select name="kind" defaultValue={filter.kind} options={KINDS}>
          <option value="">Any kind</option>
        </Select>
      </Field>
      <Field label="Who">
        <Select name="person" defaultValue={filter.person}>
          <option value="">Anyone</option>
          <option value="system">Belay</option>
          <option value="model">The model</option>
          <optgroup label="People">
            <Options of={people} />
          </optgroup>
        </Select>
      </Field>
      <DateRangeFields from={filter.from} to={filter.to} />
      <Button type="submit" className="max-lg:col-span-2">
        Filter
      </Button>
    </FilterForm>
  );
}
