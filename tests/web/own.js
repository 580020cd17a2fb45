// Users' own designs: their devices, their Verilog, VHDL and Rust, and their text.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { PHONE, PROGRAMS, browserTest } from "./browser.js";

const DEVICES = `3 INPUTS KNOBS  9 OUTPUTS LAMPS
: MAIN  ." Name é? "  0
  BEGIN
    KNOBS@ $100 OR LAMPS!  BTN? 440 AND TONE
    KEY? IF  KEY DUP EMIT  +  DUP DIG!  THEN
  AGAIN ;`;

browserTest("a console, further pins and a tone work, and replay", async (bench) => {
  const player = await bench.open([bench.write("knobs.whyp", DEVICES)]);
  const { page } = player;
  await page.evaluate(() => {
    window.waves = [];
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function () {
      window.waves.push(this);
      start.call(this);
    };
  });
  const sounds = () => page.evaluate(() => window.waves.map((wave) => wave.frequency.value));
  await player.wait(100);
  assert.deepEqual([await player.text("printed"), await sounds()], ["Name é? ", []]);

  // In the field, `r` and `p` are letters, and not reset and pause.
  await page.getByRole("textbox", { name: "Type to the design" }).pressSequentially('r"#\\ñpx');
  await player.key("Backspace", 0);
  await player.key("Enter", 0);
  await page.locator("#typing").evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "1\r\n2");
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
  });
  await player.wait(650);
  assert.equal(await player.text("printed"), 'Name é? r"#\\ñp\n1\n2');

  await player.click("knobs 2");
  for (const lamp of ["lamps 8: high", "lamps 2: high", "lamps 1: low"]) {
    assert.equal(await page.getByRole("img", { name: lamp }).count(), 1, lamp);
  }
  await player.key("z");
  assert.deepEqual([await player.text("pitch"), await sounds()], ["♪ 440 Hz", [440]]);
  await page.locator("#console").click();
  await player.key("r", 20);
  assert.match(await player.replay(["knobs.whyp"]), /type "r"\n/);

  // A pause holds, and the keys that wait are in the script.
  await player.click("Pause", 20);
  const cycle = await player.text("cycle");
  await page.locator("#console").press("Shift+Y");
  await player.key("Escape", 0);
  const script = await player.save();
  await player.wait(20);
  assert.equal(await player.text("cycle"), cycle);
  assert.match(readFileSync(script, "utf8"), /type "Y"\n(wait.*\n)?type "\\x1B"\n$/);
  bench.run("sim", "knobs.whyp", "--script", script);
});

const submission = (name) => resolve("tests/it/referee/designs", name);

for (const [kind, design, flags, program] of [
  ["Verilog, with a divided clock and ghosts", [submission("first_course.v")], ["--rules=fifteen"]],
  ["VHDL", [submission("mealy.vhd"), "--target=21"], []],
  ["Rust", [], [], PROGRAMS.lab],
]) {
  browserTest(`a Fifteen in ${kind} plays and replays`, async (bench) => {
    bench.program = program ?? bench.program;
    const player = await bench.open([...design, ...flags]);
    const before = await player.text("state");
    await player.click("Roll the die", 200);
    await player.click("Button 1: Add");
    assert.match(await player.display(), /^([1-6]) 0\1$/);
    assert.notEqual(await player.text("state"), before);
    assert.equal(await player.page.locator("#diagram :is(.present, .taken)").count(), 2);
    await player.replay(design);
    assert.match(
      await player.text("saved"),
      program ? /: cargo run -- sim lab -/ : /: gatecade sim \w/,
    );
  });
}

const PORTS = `input clock, reset, input [3:0] buttons, input [7:0] switches,
  output [7:0] leds, segments, output [3:0] digits`;

browserTest("a design with no machine shows its registers, and a loop stops it", async (bench) => {
  const design = bench.write(
    "ring.v",
    `module ring(${PORTS});
      reg signed [7:0] down = 0;  reg [69:0] wide = 0;
      always @(posedge clock) if (switches[1]) begin down <= ~switches; wide <= {70{1'b1}}; end
      wire loop = switches[0] & ~loop;
      assign leds = {loop, wide[69], wide[0]}, segments = down, digits = 0;
    endmodule`,
  );
  const player = await bench.open([design]);
  await player.key("j", 300);
  assert.equal(await player.text("registers"), "down-3wide0x3FFFFFFFFFFFFFFFFF");
  await player.key("k");
  assert.match(await player.text("failure"), /^A loop in the design does not settle/);
});

browserTest("an LED that is lit a quarter of the time looks half as bright", async (bench) => {
  const design = bench.write(
    "pulses.v",
    `module pulses(${PORTS});
      reg [1:0] count = 0;  always @(posedge clock) count <= count + 1;
      assign leds = {1'b1, count == 0}, {segments, digits} = 0;
    endmodule`,
  );
  const { page } = await bench.open([design]);
  const glows = await page.$$eval("#leds .led", (leds) =>
    leds.map((led) => getComputedStyle(led, "::before").opacity),
  );
  assert.deepEqual(glows.slice(5), ["0", "1", "0.5"]);
});

browserTest("a user's comments and names stay text", async (bench) => {
  const markup = `</script><!-- data --><img src=x onerror="throw 1">&amp;$1${"W".repeat(60)}`;
  const name = "<b>a&amp;'b\n$1";
  const source = `\\ ${markup}\n\\ button 1: ${markup}\nVARIABLE <img>\n: <i> <img> @ DIG! ;
    : MAIN BEGIN <i> S" <u>" TYPE KEY DROP AGAIN ;`;
  const player = await bench.open([bench.write(`${name}.whyp`, source), "--out=a.html"], PHONE);
  const { page } = player;
  await player.key("p");
  assert.equal(await player.text("name"), name);
  assert.equal(await page.title(), name.replace("\n", " "));
  assert.equal(await page.locator("#rules p").first().textContent(), markup);
  assert.equal(await player.control(`Button 1: ${markup}`).count(), 1);
  assert.equal(await player.text("printed"), "<u>");
  assert.equal(await page.locator("img, b, u").count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await player.replay([`${name}.whyp`]);
});
