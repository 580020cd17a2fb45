// The board under a mouse, fingers and keys, and the page in time and on screens of both sizes.

import assert from "node:assert/strict";
import { LECTURE, PHONE, browserTest } from "./browser.js";

/** The low LEDs follow the buttons, and the display counts the presses beside the switches. */
const ECHO = `\\ Button 2: Fire
VARIABLE HELD  VARIABLE PRESSES
: MAIN  BEGIN
  BUTTONS@ DUP LD!  DUP HELD @ INVERT AND IF 1 PRESSES +! THEN  HELD !
  PRESSES @ 8 LSHIFT SW@ OR DIG!
AGAIN ;`;

const openEcho = (bench, device) => bench.open([bench.write("echo.whyp", ECHO)], device);

async function centreOf(control) {
  const { x, y, width, height } = await control.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

browserTest("a button is down for as long as anything holds it", async (bench) => {
  const player = await openEcho(bench);
  const { mouse, keyboard } = player.page;
  const { x, y } = await centreOf(player.control("Button 2: Fire"));
  for (const [act, buttons] of [
    [() => mouse.move(x, y).then(() => mouse.down()), 0b0010],
    [() => keyboard.down("4"), 0b1010],
    [() => keyboard.down("2"), 0b1010],
    [() => mouse.move(1, 1).then(() => mouse.up()), 0b1010],
    [() => keyboard.up("2"), 0b1000],
    [() => keyboard.press("Z"), 0b1001],
    [() => keyboard.press("Control+x"), 0b1001],
    [() => player.page.evaluate(() => dispatchEvent(new Event("blur"))), 0b0001],
    [() => keyboard.press("z"), 0b0000],
  ]) {
    await act();
    await player.wait(130);
    assert.equal(await player.leds(), buttons, String(act));
  }
  assert.equal(await player.display(), "0300");

  for (const key of "111ak") await player.key(key, 0);
  await player.control("Button 3").dispatchEvent("click");
  await player.wait(500);
  assert.equal(await player.display(), "0781");
  await player.replay(["echo.whyp"]);
  await player.key("r", 200);
  assert.equal(await player.display(), "0081");
});

browserTest("two fingers hold two buttons", async (bench) => {
  const player = await openEcho(bench, PHONE);
  const screen = await player.page.context().newCDPSession(player.page);
  const touch = async (type, touchPoints) => {
    await screen.send("Input.dispatchTouchEvent", { type, touchPoints });
    await player.wait(130);
    return player.leds();
  };
  const first = { id: 1, ...(await centreOf(player.control("Button 1"))) };
  const second = { id: 2, ...(await centreOf(player.control("Button 4"))) };
  assert.equal(await touch("touchStart", [first]), 0b0001);
  assert.equal(await touch("touchStart", [first, second]), 0b1001);
  assert.equal(await touch("touchEnd", [first]), 0b1000);
  assert.equal(await touch("touchEnd", [second]), 0);
  await player.control("Switch 1").tap();
  await player.wait(130);
  assert.equal(await player.display(), "0202");
});

browserTest("every control has a name, and works from the keyboard", async (bench) => {
  const player = await bench.open(["fifteen"]);
  const { page } = player;
  assert.doesNotMatch(await page.locator("main").ariaSnapshot(), /- (button|switch)( \[|:|$)/m);
  const reached = new Set();
  for (let stop = 0; stop < 24; stop++) {
    await page.keyboard.press("Tab");
    reached.add(await page.evaluate(() => document.activeElement.closest("button")?.outerHTML));
  }
  reached.delete(undefined);
  assert.equal(reached.size, await page.locator("button:visible").count());

  await player.control("Button 2: Turns").focus();
  await page.keyboard.down(" ");
  await player.wait(400);
  assert.equal(await player.display(), "t 00");
  assert.equal(await player.text("announcer"), "Display t 00. No LED is lit.");
  await page.keyboard.up(" ");
  await player.control("Switch 0: Roll").focus();
  await player.key("Enter");
  assert.equal(await player.control("Switch 0: Roll").isChecked(), true);
  await player.key(" ");
  assert.equal((await player.leds()) & 0x3f, 1);

  // After a click, Space is the game's again.
  await player.click("Reset");
  await page.keyboard.down(" ");
  await player.wait(100);
  assert.equal(await player.text("state"), "State: Rolling, from Ready");
});

browserTest("it keeps time, rests when hidden, and says when it is behind", async (bench) => {
  const player = await bench.open(["fifteen"]);
  const cyclesIn = async (milliseconds) => {
    const cycle = async () => Number((await player.text("cycle")).replace(/\D/g, ""));
    const before = await cycle();
    await player.wait(milliseconds);
    return (await cycle()) - before;
  };
  const hide = (value) =>
    player.page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }, value);

  assert.equal(await cyclesIn(1600), 40_000);
  assert.equal(await player.text("status"), "Real time, at 25 kHz");
  await hide(true);
  assert.equal(await cyclesIn(1600), 0);
  await hide(false);
  assert.equal(await cyclesIn(16 + 1600), 40_000);

  for (let frame = 0; frame < 2; frame++) await player.page.clock.fastForward(1000);
  assert.equal(await player.text("status"), "Cannot keep up: 25% of real time");
  await player.wait(1100);
  assert.equal(await player.text("status"), "Real time, at 25 kHz");
});

browserTest("it fits a phone and a lecture screen, in light and dark", async (bench) => {
  const inks = new Set();
  for (const [design, device, colorScheme] of [
    ["fifteen-mealy", PHONE, "dark"],
    ["crack-the-code", PHONE, "light"],
    ["fifteen", LECTURE, "light"],
    ["crack-the-code", LECTURE, "dark"],
  ]) {
    const player = await bench.open([design], { ...device, colorScheme });
    await player.key("p");
    const { width, height, board, smallest, ink } = await player.page.evaluate(() => {
      const boxes = [...document.querySelectorAll("button")].map((it) => it.getClientRects()[0]);
      return {
        width: document.documentElement.scrollWidth,
        height: document.documentElement.scrollHeight,
        board: document.getElementById("board").getBoundingClientRect().bottom,
        smallest: Math.min(...boxes.flatMap((box) => (box ? [box.width, box.height] : []))),
        ink: getComputedStyle(document.body).color,
      };
    });
    assert.equal(width, device.viewport.width);
    assert.ok((device === PHONE ? board : height) <= device.viewport.height, `${design} ${height}`);
    assert.ok(smallest >= 36, `a control of ${smallest} pixels`);
    inks.add(ink);
  }
  assert.equal(inks.size, 2);
});
