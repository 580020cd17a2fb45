import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "build"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["src/web/page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      // A user's text must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  // The tests run in Node, and hand some of their functions to the browser.
  {
    files: ["tests/web/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
