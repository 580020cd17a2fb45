// What `src/web/*.rs` tells the page. This file holds only types, and is not part of the page.
//
// A "word" is the index of a 64-bit word in the module's memory, and times are in clock cycles.

/**
 * @typedef {object} Description
 * @property {string} name
 * @property {string} clock As a script names it.
 * @property {string} replay The command that replays a saved game, up to `--script`.
 * @property {number | null} edition Its number, if `play --web` serves it.
 * @property {Record<string, {start: number, end: number}>} memories The words of each, by path.
 * @property {string[]} parts The kinds of part that have a module on the page.
 * @property {Wiring} wiring
 * @property {Board} board
 * @property {Cue[]} cues
 * @property {MachineFacts | ProgramFacts | null} inside
 */

/**
 * Contacts and lamps are known by their indices, which are the same here and in a `Board`.
 * @typedef {object} Wiring
 * @property {number} hertz
 * @property {number} powerUp The time before the first move.
 * @property {number} answer The time within which a design notices a move.
 * @property {boolean} isGame It has the panel's ports.
 * @property {(Wire | null)[]} restingHigh The inputs that are high while every contact is open.
 * @property {{wire: Wire | null, step: ContactStep, name: string}[]} contacts With the step of a
 *   script that sets each, and its name there.
 * @property {(number | null)[]} switches The contacts of `set switches`, from its bit 0.
 * @property {number[]} pushButtons The contacts of `set buttons`.
 * @property {number | null} reset
 * @property {LampsFacts | null} lamps
 * @property {(number | null)[]} leds The lamps of `expect leds`, from its bit 0.
 * @property {{segments: number, selects: number, detector: PartFacts | null}[]} displays Two words.
 * @property {({display: number, digit: PartFacts} | null)[]} digits From the right.
 * @property {string[]} shapes A digit's text, by its segments.
 * @property {SerialFacts | null} serial
 * @property {{level: number, speaker: PartFacts} | null} speaker The word of its pin.
 * @property {KeyboardFacts | null} keyboard
 * @property {VideoFacts | null} video
 * @property {PortFacts[]} ports Those that are on no part.
 */

/** @typedef {{word: number, bit: number, isInverted: boolean}} Wire One bit of an input. */

/**
 * A part as it starts, with each field's word in the module of its kind.
 * @typedef {{kind: string, fields: Record<string, {word: number, start: number}>}} PartFacts
 */

/**
 * `lit` is a word, with a bit for each lamp.
 * @typedef {{lit: number, count: number, led: PartFacts, fullBrightness: number}} LampsFacts
 */

/**
 * @typedef {object} SerialFacts
 * @property {Wire | null} rx
 * @property {number | null} tx A word.
 * @property {number} baud
 * @property {boolean} isUsualBaud A script has that rate unless it names another.
 * @property {PartFacts} sender
 * @property {PartFacts} receiver
 */

/**
 * @typedef {object} KeyboardFacts
 * @property {Wire | null} clock
 * @property {Wire | null} data
 * @property {Record<string, {down: number[], up: number[]}>} keys The scan codes, by a key's name.
 * @property {PartFacts} keyboard
 */

/**
 * @typedef {object} VideoFacts
 * @property {number} hsync This and the next two are words.
 * @property {number} vsync
 * @property {number} colour
 * @property {PartFacts} monitor
 * @property {{name: string, lineRate: number, lines: number}[]} modes
 * @property {number} patience A sync that stands still for longer is dead.
 * @property {string | null} flaw Why there can never be a picture.
 */

/**
 * A tri-state port has both `inputs`, which pull it weakly, and an `output`.
 * @typedef {object} PortFacts
 * @property {string} name
 * @property {number} width
 * @property {number[]} indices As declared, from the lowest bit. A single bit may have none.
 * @property {(Wire | null)[] | null} inputs
 * @property {{word: number, offset: number, isInverted: boolean} | null} output
 */

/**
 * @typedef {object} Board
 * @property {"panel" | "board" | "plain"} kind
 * @property {string | null} name
 * @property {string[]} rules Keys stand in backquotes.
 * @property {{key: string, move: Move}[]} keys Of two with the same key, the first counts.
 * @property {{key: string, name: string, move: Move}[]} shortcuts
 * @property {(Fitted & {isSwitch: boolean, place: string | null, key: string | null})[]} contacts
 * @property {(Fitted & {colour: string | null, isPartOfRgb: boolean})[]} lamps
 * @property {{label: string, caption: Caption, fitted: number}[]} displays `fitted` has a bit for
 *   each segment that is there.
 */

/** @typedef {{label: string, group: string, caption: Caption}} Fitted With its printed name. */

/**
 * The design's port that is on a part, and what the rules call it. Either may be empty.
 * @typedef {{port: string, work: string, isUsed: boolean}} Caption
 */

/**
 * What a hand does to the contacts.
 * @typedef {{kind: "hold" | "toggle", contact: number}
 *   | {kind: "set", up: number[], down: number[]}} Move
 */

/** @typedef {{signs: Sign[], text: string}} Cue */

/**
 * @typedef {{kind: "display", text: string}
 *   | {kind: "lit", bits: number}
 *   | {kind: "switches", move: Move}
 *   | {kind: "state", word: number, code: number}
 *   | {kind: "variable", memory: string, address: number, isZero: boolean}} Sign
 */

/** @typedef {"reset" | "buttons" | "switches"} ContactStep */

/**
 * What reaches the pins, and so one step of a script.
 * @typedef {{kind: ContactStep, closed: boolean[]}
 *   | {kind: "port", port: PortFacts, value: bigint}
 *   | {kind: "key", key: string, isDown: boolean}
 *   | {kind: "type", byte: number}} Change
 */

/**
 * Draws a part of the page. `now` is in milliseconds, and `isStill` if the eye could follow the design.
 * @typedef {(now: number, isStill: boolean) => void} View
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
