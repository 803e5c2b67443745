// CSV for spreadsheets, in which no cell becomes a formula.

export type Cell = string | number | null | undefined;

/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = "\uFEFF";
/** A spreadsheet that is set to split on semicolons or tabs starts a cell after those too. */
const FORMULA_START = /(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

export function csvHeader(names: string[]): string {
  return BYTE_ORDER_MARK + csvLine(names);
}

export function csvLine(cells: Cell[]): string {
  return `${cells.map(toField).join(",")}\r\n`;
}

function toField(cell: Cell): string {
  const text = String(cell ?? "").replace(FORMULA_START, "'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
