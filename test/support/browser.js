import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { need } from "./files.js";

const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/**
 * Gives a suite one Chromium. Returns a call that opens a page, with Playwright's options for a context. Pages are
 * closed after each test, which fails if one of them has thrown.
 */
export function useChromium() {
  let browser;
  let errors = [];
  before(async function () {
    const executablePath = need(this, "chromium", "chromium", "chromium-browser", "google-chrome");
    browser = await chromium.launch({ executablePath, args: QUIET });
  });
  afterEach(async () => {
    for (const context of browser?.contexts() ?? []) await context.close();
    const thrown = errors;
    errors = [];
    assert.deepEqual(thrown, []);
  });
  after(() => browser?.close());

  return async (url, options = {}) => {
    const page = await browser.newPage({ viewport: { width: 1280, height: 640 }, ...options });
    page.on("pageerror", (error) => errors.push(error));
    page.shows = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
    await page.goto(url);
    return page;
  };
}
