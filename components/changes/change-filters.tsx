import type { ReactNode } from "react";
import {
  Button,
  CodeInput,
  DateRangeFields,
  Field,
  FilterForm,
  type Named,
  Select,
} from "@/components/ui";
import type { ChangeFilter } from "@/lib/insight/changes";

const PLACES: Record<ChangeFilter["where"], string> = {
  production: "May be production",
  known: "Surely production",
  anywhere: "Anywhere",
};

export function ChangeFilters({
  filter,
  hosts,
}: {
  filter: ChangeFilter;
  hosts: Named[];
}): ReactNode {
  return (
    <FilterForm
      action="/changes"
      role="search"
      className="grid grid-cols-2 items-end gap-2 lg:grid-cols-[minmax(0,1.2fr)_repeat(4,minmax(0,1fr))_auto]"
    >
      <Field label="Where" className="max-lg:col-span-2">
        <Select name="where" defaultValue={filter.where} options={PLACES} />
      </Field>
      <Field label="Or environment">
        <CodeInput name="environment" defaultValue={filter.environment} />
      </Field>
      <Field label="Host">
        <Select name="host" defaultValue={filter.host} options={hosts}>
          <option value="">Any host</option>
        </Select>
      </Field>
      <DateRangeFields from={filter.from} to={filter.to} />
      <Button type="submit" className="max-lg:col-span-2">
        Filter
      </Button>
    </FilterForm>
  );
}
