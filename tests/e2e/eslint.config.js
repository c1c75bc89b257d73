import js from "@eslint/js";
import globals from "globals";

const MARKUP = "/^(innerHTML|outerHTML|insertAdjacentHTML|srcdoc)$/";
const OPERATION = String.raw`/^\s*(query|mutation|subscription)\b[\s\S]*[({]/`;
const noMarkup = { selector: `Identifier[name=${MARKUP}]`, message: "Build elements with h()." };
const noOperation = {
  selector: `Literal[value=${OPERATION}], TemplateElement[value.raw=${OPERATION}]`,
  message: "Put operations in operations/, where they are validated.",
};

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-console": "error",
      "no-eval": "error",
      "no-restricted-syntax": ["error", noMarkup, noOperation],
      "no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
  { files: ["**/operations/*.js"], rules: { "no-restricted-syntax": ["error", noMarkup] } },
];
