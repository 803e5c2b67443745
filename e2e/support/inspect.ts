import AxeBuilder from "@axe-core/playwright";
import { expect } from "playwright/test";

/** The desktop comes last, so that a test goes on at that size. */
const SCREENS = [
  { screen: "phone", colorScheme: "dark", size: { width: 375, height: 740 } },
  { screen: "desktop", colorScheme: "light", size: { width: 1280, height: 800 } },
];
/** Too long for a screenshot of the whole page. */
const LONG_PAGES = ["rules", "governing", "unsettled"];

/** Checks width and accessibility, and saves screenshots in test-results/screenshots to look at. */
export async function inspect(page, name) {
  const isLong = LONG_PAGES.includes(name);
  if (!isLong) await page.evaluate(() => scrollTo(0, 0));
  const fullPage = !isLong && !(await page.getByRole("dialog").isVisible());
  for (const { screen, colorScheme, size } of SCREENS) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: `test-results/screenshots/${name}-${screen}.png`, fullPage });
    // The usual mode opens a second page to merge the results of frames, and Belay has none.
    const { violations } = await new AxeBuilder({ page })
      .options({ resultTypes: ["violations"] })
      .setLegacyMode()
      .analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
    expect.soft(serious, `${name}, ${screen}`).toEqual([]);
    const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    expect.soft(overflow, `${name} is wider than a ${screen}`).toBeLessThanOrEqual(0);
  }
}
