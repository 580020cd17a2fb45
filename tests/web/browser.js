// Exports designs with `gatecade`, and opens them in headless Chromium.
//
// The page's clock is stopped and its random numbers are seeded, so no test depends on how fast
// this machine is. Every test also fails if its page logs an error or asks for anything.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };
export const SIDEWAYS = { ...PHONE, viewport: { width: 740, height: 360 } };
export const LECTURE = { viewport: { width: 1920, height: 1080 } };

// With the tests' profile, this reuses all that `cargo test` has built.
const BUILD = "build --locked --profile=test --bin=gatecade --example=lab --message-format=json";
const built = execFileSync("cargo", BUILD.split(" "), { maxBuffer: 1 << 26 }).toString();
/** The command, and the example that is a user's crate, by their names. */
export const PROGRAMS = Object.fromEntries(
  built
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter((message) => message.executable)
    .map((message) => [message.target.name, message.executable]),
);

const executablePath =
  process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
after(() => browser.close());

/** A test that gets a folder of its own. */
export function browserTest(name, body) {
  test(name, { timeout: 300_000 }, async () => {
    const folder = mkdtempSync(join(tmpdir(), "gatecade-page-"));
    const bench = new Bench(folder);
    try {
      await body(bench);
      assert.deepEqual(bench.complaints, []);
    } finally {
      await Promise.all(browser.contexts().map((context) => context.close()));
      bench.server?.kill();
      rmSync(folder, { recursive: true });
    }
  });
}

class Bench {
  complaints = [];
  program = PROGRAMS.gatecade;

  constructor(folder) {
    this.folder = folder;
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
    return name;
  }

  run(...words) {
    return execFileSync(this.program, words, { cwd: this.folder, stdio: "pipe" }).toString();
  }

  /** `words` are the arguments of `export`. */
  async open(words, device = {}) {
    const url = pathToFileURL(join(this.folder, this.run("export", ...words).trim())).href;
    const page = await browser.newPage({ viewport: { width: 800, height: 700 }, ...device });
    page.on("pageerror", (error) => this.complaints.push(error.message));
    page.on("console", (line) => line.type() === "error" && this.complaints.push(line.text()));
    page.on("request", (asked) => asked.url() === url || this.complaints.push(asked.url()));
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(1000);
    await page.addInitScript(() => {
      let state = 1;
      Math.random = () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff;
    });
    await page.goto(url);
    await page.locator("main[aria-busy=false]").waitFor();
    const player = new Player(this, page);
    await player.wait(50);
    return player;
  }

  /** `words` are the arguments of `play --web`. This page's clock runs by itself. */
  async serve(words) {
    const stdio = ["ignore", "pipe", "ignore"];
    this.server = spawn(this.program, ["play", "--web", ...words], { cwd: this.folder, stdio });
    const [url] = await once(this.server.stdout, "data");
    const page = await browser.newPage();
    page.on("pageerror", (error) => this.complaints.push(error.message));
    await page.goto(url.toString().trim());
    return page;
  }
}

class Player {
  constructor(bench, page) {
    Object.assign(this, { bench, page });
  }

  wait(milliseconds) {
    return this.page.clock.runFor(milliseconds);
  }

  text(id) {
    return this.page.locator(`#${id}`).textContent();
  }

  display() {
    return this.text("display-text");
  }

  async leds() {
    return parseInt(`0${await this.text("leds-text")}`, 2);
  }

  async centreOf(name) {
    const { x, y, width, height } = await this.control(name).boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  }

  /** A function that sends a touch event, and then waits. */
  async touchScreen() {
    const screen = await this.page.context().newCDPSession(this.page);
    return async (type, touchPoints, wait = 220) => {
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
      await this.wait(wait);
    };
  }

  control(name) {
    const named = { name, exact: true };
    return this.page.getByRole("button", named).or(this.page.getByRole("switch", named));
  }

  async click(name, wait = 130) {
    await this.control(name).click({ force: true });
    await this.wait(wait);
  }

  async key(key, wait = 130) {
    await this.page.keyboard.press(key);
    await this.wait(wait);
  }

  /** Saves the game, and returns the script's path. */
  async save() {
    const [download] = await Promise.all([
      this.page.waitForEvent("download"),
      this.control("Save as a script").click(),
    ]);
    const script = join(this.bench.folder, download.suggestedFilename());
    await download.saveAs(script);
    return script;
  }

  /** Saves the game, and holds `sim` to what the page shows. Returns the script. */
  async replay(design) {
    const script = await this.save();
    const result = JSON.parse(this.bench.run("sim", ...design, "--script", script, "--json"));
    assert.equal(result.passed, true);
    assert.deepEqual([result.display, result.leds], [await this.display(), await this.leds()]);
    return readFileSync(script, "utf8");
  }
}
