// The parts that every page is made of. They know nothing of runs or rules.
export { ActionButton, ActionForm, type ActionResult, Submit } from "./action-form";
export { Badge, type BadgeProps } from "./badge";
export { Button, buttonStyle } from "./button";
export { AXIS, TOOLTIP, X_AXIS } from "./chart";
export { Checkbox, Checkboxes } from "./checkbox";
export { Command, Revealed, TextBlock, Words } from "./code";
export { Confirm } from "./confirm";
export { Dialog } from "./dialog";
export { Disclosure } from "./disclosure";
export { DateRangeFields } from "./date-range-fields";
export { EmptyCard, EmptyState } from "./empty-state";
export {
  CodeInput,
  CodeTextarea,
  Field,
  Input,
  type Named,
  Options,
  ReasonField,
  Select,
  Textarea,
  VERBATIM,
} from "./fields";
export { Figures } from "./figures";
export { FilterForm } from "./filter-form";
export { FreshForm } from "./fresh-form";
export { Card, CardList, PageHeader, Section } from "./layout";
export { ButtonLink, Link, TextLink } from "./link";
export { Notice } from "./notice";
export { OneTapForm } from "./one-tap-form";
export { SecretForm } from "./secret-form";
export { PillLinks, TabLinks } from "./tab-links";
export { Elapsed, RelativeTime } from "./time";
export { Toasts } from "./toasts";
export { TEXT, TINT, type Tone } from "./tone";
export { useSettled } from "./use-settled";
