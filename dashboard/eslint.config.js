// scripts/lint runs this from the top folder, so that it reaches the code outside the dashboard too.
import js from '@eslint/js';
import typescript from 'typescript-eslint';

export default [
  js.configs.recommended,
  ...typescript.configs.strictTypeChecked.map((config) => ({ ...config, files: ['**/*.{ts,tsx}'] })),
  {
    files: ['**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      eqeqeq: 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector:
            ':matches(Identifier, JSXIdentifier)[name=/^(innerHTML|outerHTML|insertAdjacentHTML|dangerouslySetInnerHTML)$/]',
          message: 'Text from people and guests must stay text.',
        },
      ],
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
  // The vendors' SDKs are not installed, so the examples get the rules that need no types.
  ...typescript.configs.strict.map((config) => ({ ...config, files: ['clients/examples/*.mts'] })),
  {
    // A browser is sent each of these as text, and calls its one function. tsc checks the names that they use.
    files: ['guest/page/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: {
      eqeqeq: 'error',
      'no-undef': 'off',
      'no-unused-vars': ['error', { varsIgnorePattern: '^(onPage|awaitInput)$' }],
    },
  },
];
