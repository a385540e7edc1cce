const js = require('@eslint/js');
const tseslint = require('typescript-eslint');

const providerRoots = ['aws', 'helm', 'kubernetes'].map((provider) => ({
  name: `@cdktf/provider-${provider}`,
  message: 'Import the one resource from lib/<resource>: the package root takes seconds to load.',
}));

module.exports = tseslint.config(
  { ignores: ['dist', 'cdktf.out', 'coverage'] },
  js.configs.recommended,
  tseslint.configs.strict,
  { rules: { 'no-restricted-imports': ['error', { paths: providerRoots }], eqeqeq: 'error' } },
  {
    files: ['lib/**', 'examples/**', 'bench/**/*.ts', 'scripts/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  {
    files: ['lib/{model,readers,checks,preview,cli}/**'],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          patterns: [
            {
              regex:
                '^(cdktf|constructs|@cdktf/provider-.*)$|^(\\.\\./)+(terraform|workloads|fargate|confluent|stack)/',
              message: 'This layer works on plain data, so that the command starts without loading CDKTF.',
            },
          ],
        },
      ],
    },
  },
  {
    files: ['test/**'],
    rules: { '@typescript-eslint/no-explicit-any': 'off', '@typescript-eslint/no-non-null-assertion': 'off' },
  },
  {
    files: ['**/*.js'],
    languageOptions: {
      sourceType: 'commonjs',
      globals: { process: 'readonly', console: 'readonly', __dirname: 'readonly' },
    },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
);
