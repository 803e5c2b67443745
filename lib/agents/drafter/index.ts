// Asks a model to reword a rule, or to draft a statement for it.
export { askModel } from "./propose";
