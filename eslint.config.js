import js from "@eslint/js";

const MARKUP = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write"];

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc checks names, and knows the browser's.
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-shadow": ["error", { allow: ["_"] }],
      "no-eval": "error",
      "no-restricted-properties": [
        "error",
        ...MARKUP.map((property) => ({ property, message: "Users' text must stay text." })),
      ],
      eqeqeq: "error",
      "prefer-const": "error",
    },
  },
];
