import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["src/web/page/codemirror.js"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error", "no-unused-vars": ["error", { argsIgnorePattern: "^_" }] } },
  { files: ["src/**"], languageOptions: { globals: globals.browser } },
  { files: ["editors/**/*.?js", "scripts/**"], languageOptions: { globals: globals.node } },
  { files: ["benches/**/*.mjs", "tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
