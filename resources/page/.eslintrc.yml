root: true
env: { browser: true, es6: true }
parserOptions: { ecmaVersion: 2020 }
extends: eslint:recommended
rules:
  # The files are joined into one script, and tsc checks the names that they share.
  no-undef: "off"
  eqeqeq: error
  max-len: [error, 120]
  no-eval: error
  no-shadow: error
  no-var: error
  prefer-const: error
  semi: error
  # Users' text must never be read as markup.
  no-restricted-properties: [error, { property: innerHTML }, { property: outerHTML }, { property: insertAdjacentHTML }]
