// What `src/web/*.rs` tells the page. This file holds only types, and is not part of the page.
//
// A "word" is the index of a 64-bit word in the module's memory, and times are in clock cycles.

/**
 * @typedef {object} Description
 * @property {string} name
 * @property {string} clock As a script names it.
 * @property {string} replay The command that replays a saved game, up to `--script`.
 * @property {Record<string, {start: number, end: number}>} memories The words of each, by path.
 * @property {PanelFacts} panel
 * @property {Guide} guide
 * @property {MachineFacts | ProgramFacts | null} inside
 */

/**
 * @typedef {object} PanelFacts
 * @property {number} hertz
 * @property {number} powerUp The time before the first move.
 * @property {number} answer The time within which a design notices a move.
 * @property {number} persistence How long a digit seems lit after it has gone out.
 * @property {number} darkGap Segments that change sooner after a lit digit leave a ghost.
 * @property {string[]} shapes A digit's text, by its segments.
 * @property {[number, number][]} inputs The word and the mask of reset, the buttons, the switches
 *   and the further input pins.
 * @property {[number, number, number]} lamps The words of the LEDs, the segments and the digits.
 * @property {number | null} drive The word of the further output pins.
 * @property {number | null} pitch The word of the tone's hertz.
 * @property {SerialFacts | null} serial
 * @property {PinGroup[]} pins
 */

/**
 * The masks of the console's two pins, and the time of one bit.
 * @typedef {{rx: number, tx: number, bit: number}} SerialFacts
 */

/** @typedef {{name: string, width: number, offset: number, isInput: boolean}} PinGroup */

/**
 * @typedef {object} Guide
 * @property {string[]} rules Keys stand in backquotes.
 * @property {{key: string, move: Move}[]} keys Of two with the same key, the first counts.
 * @property {{key: string, name: string, move: Move}[]} shortcuts
 * @property {Part[]} buttons Each of these three lists starts with bit 0.
 * @property {Part[]} switches
 * @property {Part[]} leds
 */

/** @typedef {{label: string, isUsed: boolean}} Part */

/**
 * What a hand does. `of` is a button from 1, a switch from 0, or a setting of all the switches.
 * @typedef {{kind: "Press" | "Latch" | "Flip" | "Flick" | "SetSwitches", of: number}
 *   | {kind: "Reset"}} Move
 */

/**
 * What reaches the pins, and so one step of a script.
 * @typedef {{kind: "reset" | "buttons" | "switches", levels: number}
 *   | {kind: "pins", levels: number, group: PinGroup}
 *   | {kind: "type", byte: number}} Change
 */

/**
 * @typedef {object} MachineFacts
 * @property {"machine"} kind
 * @property {string | null} diagram As SVG.
 * @property {Register[]} state The registers of the diagram's state, highest bits first.
 * @property {Register[]} registers All the others.
 */

/**
 * @typedef {object} Register
 * @property {string} name
 * @property {number} word
 * @property {number} width
 * @property {boolean} isSigned
 * @property {Record<string, string>} names Of its values, by their decimal codes.
 */

/**
 * @typedef {object} ProgramFacts
 * @property {"program"} kind
 * @property {{name: string, text: string}[]} files
 * @property {{word: string, token: Token | null, ending: string | null}[]} addresses For each
 *   instruction: its Forth word, its place unless it is the library's, and why it halts if it does.
 * @property {number} position The word of the running instruction's address.
 * @property {number} noted The word of one more than the last address with a token.
 * @property {number} fault The word of the fault's number.
 * @property {(string | null)[]} faults Their names, by number.
 * @property {string} memory The path of the memory that holds the variables.
 * @property {[string, number][]} variables Each name, and its address.
 * @property {DataStackFacts} data
 * @property {ReturnStackFacts} returns
 */

/** @typedef {{file: number, line: number, start: number, end: number}} Token */

/**
 * @typedef {object} DataStackFacts
 * @property {string} cells The path of its memory.
 * @property {number} start The bottom cell's address there.
 * @property {number} writes The mask of the `action` that puts `result` on top.
 * @property {number} saves The mask of the `action` that moves `top` down.
 * @property {number} action This and the rest are words.
 * @property {number} result
 * @property {number} top
 * @property {number} depth
 * @property {number} usedBits
 */

/**
 * @typedef {object} ReturnStackFacts
 * @property {string} cells The path of its memory.
 * @property {number} depth A word.
 * @property {Record<number, Record<number, string>>} calls For the code from an address on: the
 *   return address of each call that it can make, and the Forth word that this leads back into.
 */

/**
 * A view of the inside of a design.
 * @typedef {object} Inside
 * @property {string | null} unit What its landmarks are called, if it has any.
 * @property {number} stride The most cycles that may pass without a landmark being missed.
 * @property {() => string | null} landmark The state or the token that the design is at.
 * @property {() => void} [notice] Is called after every stretch of cycles.
 * @property {(isStill: boolean) => void} draw `isStill` if the eye could follow the design.
 */

export {};
