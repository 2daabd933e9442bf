import assert from "node:assert/strict";
import { chromium } from "playwright-core";
import { need } from "./files.js";
import { delay, until } from "./wait.js";

/** Chromium would start a renderer for these with every new context. */
const OWN_PAGES =
  "InitialWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton,SpareRendererForSitePerProcess";
/** These use the network. Playwright turns them off too, but our flag replaces its own. */
const SERVICES =
  "AimEnabled,HttpsUpgrades,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,Translate";
const FLAGS = [
  "--disable-gpu",
  "--disable-software-rasterizer",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  `--disable-features=${OWN_PAGES},${SERVICES},PaintHolding`,
];
const FRAME_MS = 100;
const POLL_MS = 40;
const TIMEOUT_MS = 30_000;

/** The first is the same engine with no windows, and starts a page sooner. */
const PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];

/** One for each process. Playwright ends it when the process exits. */
let launched;

/** Skips the test or the suite if there is none. */
export function sharedChromium(suite) {
  const executablePath = need(suite, PROGRAMS[0], ...PROGRAMS);
  return (launched ??= chromium.launch({ executablePath, args: FLAGS, handleSIGTERM: false }));
}

/** Runs in the page. With no GPU, 60 frames a second take most of a core. */
function limitFrameRate(ms) {
  const request = window.requestAnimationFrame;
  let isInFrame = false;
  window.requestAnimationFrame = (callback) => {
    const run = (now) => {
      isInFrame = true;
      try {
        callback(now);
      } finally {
        isInFrame = false;
      }
    };
    return isInFrame ? setTimeout(() => request(run), ms) : request(run);
  };
}

/** Playwright's own waits look only every 500 ms after the first few tries. */
async function poll(check, what) {
  await until(async () => (await check()) || delay(POLL_MS), TIMEOUT_MS).catch((cause) => {
    throw new Error(`Waited in vain for ${what}`, { cause });
  });
}

function addWaits(page) {
  const waitForFunction = page.waitForFunction.bind(page);
  page.waitForFunction = (check, argument, options) =>
    waitForFunction(check, argument, { polling: POLL_MS, ...options });
  page.shows = (selector, hasText) => {
    const locator = page.locator(selector, { hasText }).first();
    return poll(() => locator.isVisible(), locator);
  };
  page.hides = (selector) => poll(() => page.locator(selector).isHidden(), `${selector} to hide`);
  /** Like `shows`, for an element that need not be visible. */
  page.contains = (selector, hasText) => {
    const locator = page.locator(selector, { hasText });
    return poll(() => locator.count(), locator);
  };
}

/**
 * Returns a call that opens a page in a context of its own, with Playwright's options for a context. Pages are closed
 * after each test, or with `after` as the hook, after the suite. A test fails if one of them has thrown.
 */
export function useChromium(closeHook = afterEach) {
  let browser;
  let errors = [];
  before(async function () {
    browser = await sharedChromium(this);
  });
  closeHook(async () => {
    for (const context of browser?.contexts() ?? []) await context.close();
  });
  afterEach(() => {
    const thrown = errors;
    errors = [];
    assert.deepEqual(thrown, []);
  });

  const load = async (context, url) => {
    const page = await context.newPage();
    page.on("pageerror", (error) => errors.push(error));
    addWaits(page);
    /** Opens another page that shares this one's storage. */
    page.openTab = (url) => load(context, url);
    await page.addInitScript(limitFrameRate, FRAME_MS);
    await page.goto(url);
    return page;
  };
  return async (url, options = {}) =>
    load(await browser.newContext({ viewport: { width: 1280, height: 640 }, ...options }), url);
}
