import js from "@eslint/js";
import compat from "eslint-plugin-compat";
import globals from "globals";

// OBS 30 and vMix 26 embed Chromium 103. ecmaVersion holds the syntax to it, and compat the browser's APIs
// (through browserslist in package.json).
export default [
  js.configs.recommended,
  compat.configs["flat/recommended"],
  {
    files: ["web_overlay/**/*.js"],
    languageOptions: { ecmaVersion: 2022, sourceType: "module", globals: globals.browser },
    settings: { lintAllEsApis: true },
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Names come from users' files, and must stay text.",
        })),
      ],
    },
  },
];
