// All in one process, so that the tests share a browser and take turns.

import "./controls.js";
import "./games.js";
import "./inside.js";
import "./own.js";
