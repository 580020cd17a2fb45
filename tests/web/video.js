// The VGA monitor and the PS/2 keyboard, each held to what `sim` makes of the same script.

import assert from "node:assert/strict";
import { browserTest } from "./browser.js";

/** A box at 8, 20, coloured by the last three bytes from the keyboard. A cycle is four pixels. */
const BOX = `module box(input clock, ps2_clock, ps2_data, output vga_hsync, vga_vsync,
    output [7:0] vga_red, vga_green, vga_blue);
  reg [9:0] x = 0, y = 0;  reg [32:0] bits = 0;
  always @(posedge clock) begin
    x <= x == 796 ? 0 : x + 4;
    if (x == 796) y <= y == 524 ? 0 : y + 1;
  end
  always @(negedge ps2_clock) bits <= {ps2_data, bits[32:1]};
  assign vga_hsync = x < 656 || x >= 752, vga_vsync = y < 490 || y >= 492;
  wire in_box = x >= 8 && x < 108 && y >= 20 && y < 120;
  assign {vga_red, vga_green, vga_blue} = in_box ? {bits[8:1], bits[19:12], bits[30:23]} : 0;
endmodule`;

const pixel = (page, x, y) =>
  page.locator("#picture").evaluate(
    (canvas, [x, y]) => {
      const colour = [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)];
      return colour.map((level) => level.toString(16).padStart(2, "0")).join("");
    },
    [x, y],
  );

browserTest("real keys reach a keyboard, and the monitor has sim's pixels", async (bench) => {
  const design = [bench.write("box.v", BOX)];
  const player = await bench.open([...design, "--clock=6.294MHz"]);
  const { page } = player;
  await player.wait(50);
  assert.match(await player.text("mode"), /^640×480 at 60 Hz/);
  // While the design has the keys, `p` is no pause.
  await player.key("p", 100);
  assert.equal(await pixel(page, 8, 20), "4df04d");
  await page.keyboard.down("ArrowLeft");
  await player.wait(80);
  const places = ["7 20", "8 19", "8 20", "107 119", "108 119"];
  const colours = await Promise.all(places.map((it) => pixel(page, ...it.split(" ").map(Number))));
  assert.deepEqual(colours, ["000000", "000000", "4de06b", "4de06b", "000000"]);

  const script = await player.replay(design);
  assert.match(script, /hold key p\n.*release key p\n.*hold key left\n/s);
  const checks = places.map((place, at) => `expect pixel ${place} ${colours[at]}\n`);
  bench.run("sim", ...design, "--script", bench.write("more", script + checks.join("")));
});

browserTest("a monitor with no picture gives sim's reason", async (bench) => {
  const script = bench.write("look", "wait 150ms\nexpect pixel 0 0 000000");
  for (const [source, reason] of [
    [BOX, /no mode has lines at 20.00 kHz/],
    [BOX.replace("y < 490 || y >= 492", "1"), /vsync has no pulses/],
  ]) {
    const design = [bench.write("box.v", source), "--clock=4MHz"];
    const player = await bench.open(design);
    await player.wait(120);
    const [, shown] = (await player.text("no-picture")).match(/^No picture: (.*)\.$/);
    assert.match(shown, reason);
    const saysTheSame = ({ stderr }) => stderr.toString().includes(`no picture: ${shown}\n`);
    assert.throws(() => bench.run("sim", ...design, "--script", script), saysTheSame);
  }
});
