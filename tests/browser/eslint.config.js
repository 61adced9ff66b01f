import js from "@eslint/js";

export default [
  js.configs.recommended,
  {
    // `no-undef` checks one file at a time. The site's scripts share a scope, so tsc reports undefined names instead.
    rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error", "no-var": "error", "no-shadow": "error" },
  },
  {
    files: ["templates/site/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: {
      "no-restricted-properties": ["error", { property: "insertAdjacentHTML" }, { property: "outerHTML" }],
      "no-restricted-syntax": [
        "error",
        {
          selector: "AssignmentExpression[left.property.name='innerHTML']",
          message: "Assigning to `innerHTML` parses book text as HTML. Use `textContent` or `append`.",
        },
      ],
    },
  },
];
