import js from '@eslint/js';
import globals from 'globals';

/** Each folder of the page's runtime imports only from those before it. */
const RUNTIME = ['dom', 'model', 'widgets', 'query', 'input', 'settle', 'export', 'debug'];

export default [
  { ignores: ['build*/'] },
  js.configs.recommended,
  { files: ['**/*.js'], languageOptions: { globals: globals.browser } },
  ...RUNTIME.map((folder, at) => ({
    files: [`src/page/${folder}/*.js`],
    rules: {
      // dom/waiting.js says why.
      'no-restricted-globals': ['error', 'setTimeout', 'setInterval'],
      'no-restricted-imports': ['error', { patterns: [{ regex: `^\\.\\./(?!(${RUNTIME.slice(0, at).join('|')})/)` }] }],
    },
  })),
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
];
