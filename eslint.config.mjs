import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build*/'] },
  js.configs.recommended,
  { files: ['**/*.js'], languageOptions: { globals: globals.browser } },
  // See delay.js there.
  { files: ['src/page/runtime/*.js'], rules: { 'no-restricted-globals': ['error', 'setTimeout', 'setInterval'] } },
  { files: ['**/*.mjs'], languageOptions: { globals: globals.node } },
];
