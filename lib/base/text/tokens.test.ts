import { expect, test } from "vitest";
import { boundTokens } from "./tokens";

/** The larger of the counts that SmolLM2's and GPT-2's tokenizers give. */
const MEASURED = [
  ["Never delete the database backups without asking first.", 9],
  ["严禁删除数据库备份，至少保留 2 份。", 38],
  ["find /var/log -name '*.gz' -mtime +7 | xargs -r rm --", 23],
  ["9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08", 59],
  ["qZ3vKx8/TmWb+Lr0YhNcE5uJdA==", 27],
  ["85 90 95 1024 2048", 18],
  ["libbrotlidec.so libgssglue.so libxkbfile.so", 21],
  ["Tuotantotietokannan varmuuskopioita ei saa poistaa.", 23],
];

test.each(MEASURED)("%s is bounded, by at most twice its real count", (text, real) => {
  expect(boundTokens(text)).toBeGreaterThanOrEqual(real);
  expect(boundTokens(text)).toBeLessThanOrEqual(2 * real);
});
