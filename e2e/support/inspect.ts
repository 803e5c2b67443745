import AxeBuilder from "@axe-core/playwright";
import { expect } from "playwright/test";

const SCREENS = { desktop: { width: 1280, height: 800 }, phone: { width: 375, height: 740 } };

/** Checks width and accessibility, and saves screenshots in test-results/screenshots to look at. */
export async function inspect(page, name) {
  if (name !== "rules") await page.evaluate(() => scrollTo(0, 0));
  for (const [screen, size] of Object.entries(SCREENS)) {
    await page.setViewportSize(size);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      const fullPage =
        !(await page.getByRole("dialog").isVisible()) && !/^(rules|governing)$/.test(name);
      await page.screenshot({
        path: `test-results/screenshots/${name}-${screen}-${colorScheme}.png`,
        fullPage,
      });
      if ((screen === "phone") !== (colorScheme === "dark")) continue;
      const { violations } = await new AxeBuilder({ page }).analyze();
      const serious = violations.filter(
        ({ impact }) => impact === "serious" || impact === "critical",
      );
      expect
        .soft(
          serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
          `${name}, ${screen}`,
        )
        .toEqual([]);
    }
    const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    expect.soft(overflow, `${name} is wider than a ${screen}`).toBeLessThanOrEqual(0);
  }
  await page.setViewportSize(SCREENS.desktop);
}
