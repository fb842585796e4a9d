import js from '@eslint/js';
import globals from 'globals';

const markupSinks = ['innerHTML', 'outerHTML', 'insertAdjacentHTML'];

export default [
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'max-lines': ['error', 250],
      'no-eval': 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['src/board/page/**'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-properties': [
        'error',
        ...markupSinks.map((property) => ({ property, message: 'Text is only ever text.' })),
      ],
    },
  },
  // Tests also hold functions that run in the page.
  { files: ['tests/board/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
