// Designs that are no games: on makers' boards, on their bare ports, and served while they are edited.

import assert from "node:assert/strict";
import { PHONE, browserTest } from "./browser.js";

const glows = (page, selector) =>
  page.$$eval(selector, (leds) => leds.map((led) => getComputedStyle(led, "::before").opacity));
const captions = (page, row) => page.locator(`#${row} .captions code`).allTextContents();

/** It counts the presses of the upper button, and shows 1 and 7 in the outer digits. */
const NEXYS = `module lab(input CLK100MHZ, BTNU, input [15:0] SW, output [15:0] LED,
    output LED16_R, LED16_B, CA, CB, CC, CD, CE, CF, CG, DP, output [7:0] AN);
  reg [3:0] presses = 0;  always @(posedge BTNU) presses <= presses + 1;
  reg [9:0] count = 0;  always @(posedge CLK100MHZ) count <= count + 1;
  assign LED = {SW[15:4], presses}, LED16_R = 1, LED16_B = count[1:0] == 0;
  assign AN = ~(8'd1 << count[9:7]), CA = AN[7], {CB, CC} = {2{AN[7] & AN[0]}};
  assign {CD, CE, CF, CG, DP} = 31;
endmodule`;

browserTest("a board has its cross, its RGB LEDs and eight scanned digits", async (bench) => {
  const design = [bench.write("lab.v", NEXYS), "--board=nexys-a7", "--clock=200kHz"];
  const player = await bench.open(design, PHONE);
  const { page } = player;
  assert.equal(await player.display(), "7      1");
  assert.deepEqual(await captions(page, "switches"), ["SW[15:8]", "SW[7:0]"]);
  const [up, centre, left] = await Promise.all(
    ["BTNU: BTNU", "BTNC: unused", "BTNL: unused"].map((name) => player.centreOf(name)),
  );
  assert.ok(up.x === centre.x && up.y < centre.y && left.y === centre.y && left.x < centre.x);
  const hue = await page.getByTitle("LD16").evaluate((led) => led.style.getPropertyValue("--hue"));
  assert.match(hue, /^rgb\(255,0,12[78]\)$/);

  await player.click("SW15: SW[15]");
  await player.click("BTNU: BTNU");
  await player.key("ArrowUp");
  assert.equal(await player.leds(), 0x8002);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assert.match(await player.replay(design), /sim lab.v --board nexys-a7 .*set buttons BTNU\n/s);
});

const TERASIC = `module lab(input [1:0] KEY, input [9:0] SW, output [9:0] LEDR, output [7:0] HEX5);
  assign LEDR = KEY, HEX5 = SW[0] ? 8'h79 : 8'hC0;
endmodule`;

browserTest("static digits and active-low buttons are as on the desk", async (bench) => {
  const design = [bench.write("lab.v", TERASIC), "--board=de10-lite", "--clock=25kHz"];
  const player = await bench.open(design);
  assert.deepEqual([await player.display(), await player.leds()], ["0     ", 0b11]);
  await player.click("SW0: SW[0]");
  await player.key("z");
  assert.deepEqual([await player.display(), await player.leds()], ["1.     ", 0b01]);
  assert.deepEqual((await glows(player.page, "#leds .led")).slice(-2), ["0", "1"]);
  await player.replay(design);
});

browserTest("a game plays through a board's own top module", async (bench) => {
  const design = ["fifteen", "--board=basys3"];
  const player = await bench.open(design);
  await player.click("Roll the die", 200);
  await player.click("BTNL: Add, buttons[0]");
  assert.match(await player.display(), /^([1-6]) 0\1$/);
  await player.replay(design);
});

const WIDE = `module wide(input clock, add, input [3:0] step, input [99:0] mask,
    output reg [7:0] total = 0, output [99:0] flipped);
  always @(posedge clock) if (add) total <= total + step;
  assign flipped = ~mask;
endmodule`;

browserTest("bare ports of any width are set between single steps", async (bench) => {
  const design = [bench.write("wide.v", WIDE)];
  const player = await bench.open(design);
  const { page } = player;
  const enter = async (name, text) => {
    await page.getByRole("textbox", { name }).fill(text);
    await player.key("Enter", 20);
  };
  const outputs = () => page.locator("#outputs samp").allTextContents();
  await player.click("Pause");
  await enter("step", "16");
  assert.equal(await page.locator("input:invalid").count(), 1);
  await enter("step", "0b100");
  await enter("mask", `0x1${"0".repeat(24)}`);
  for (const name of ["step 0", "add", "Step", "Step"]) await player.click(name, 20);
  assert.deepEqual(await outputs(), ["10 (0x0A)", `0xE${"F".repeat(24)}`]);
  assert.match(await player.replay(design), /expect port total 0xA\n/);
});

const ECHO = `module echo(input clock, uart_rx, output reg uart_tx = 1, output reg tone = 0);
  reg [9:0] count = 0;
  always @(posedge clock) begin
    uart_tx <= uart_rx;
    count <= count == 499 ? 0 : count + 1;
    if (count == 0) tone <= ~tone;
  end
endmodule`;

browserTest(
  "a serial terminal has the chosen rate, and a tone is heard at its pin",
  async (bench) => {
    const design = [bench.write("echo.v", ECHO), "--board=icestick", "--clock=1MHz"];
    const player = await bench.open([...design, "--baud=4800"]);
    await player.page.locator("#typing").pressSequentially("Hi\n!");
    await player.wait(250);
    assert.deepEqual(
      [await player.text("printed"), await player.text("pitch")],
      ["Hi\n!", "♪ 1000 Hz"],
    );
    const script = await player.replay(design);
    assert.match(script, /^baud 4800$/m);
    bench.run(
      "sim",
      ...design,
      "--script",
      bench.write("more", `${script}expect console "Hi\\r!"`),
    );
  },
);

browserTest("a served page follows each save, and shows an error in place", async (bench) => {
  const page = await bench.serve([bench.write("shown.whyp", ": MAIN $1234 DIG! ;")]);
  await page.locator("#display-text", { hasText: "1234" }).waitFor();
  bench.write("shown.whyp", ": MAIN <b> DIG! ;");
  await page.locator("#stale", { hasText: /shown\.whyp:1:8[^]*<b>/ }).waitFor();
  assert.equal(await page.locator("#display-text").textContent(), "1234");
  bench.write("shown.whyp", ": MAIN $56 DIG! ;");
  await page.locator("#display-text", { hasText: "0056" }).waitFor();
  assert.equal(await page.locator("#stale").isVisible(), false);
});
