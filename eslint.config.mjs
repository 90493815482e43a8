import js from '@eslint/js';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

// A folder may import only from the layers below its own.
const layers = [
  ['editor', 'cli'],
  ['mcp'],
  ['connection'],
  ['engine'],
  ['fixers'],
  ['verify', 'providers'],
  ['run'],
  ['debugger'],
  ['context'],
  ['failures', 'patch'],
  ['languages'],
  ['files'],
  ['system', 'protocol'],
];
const layerZones = layers.flatMap((layer, depth) =>
  layer.map((folder) => ({
    target: `./src/${folder}`,
    from: layers
      .slice(0, depth + 1)
      .flat()
      .filter((other) => other !== folder)
      .map((other) => `./src/${other}`),
    message: 'Imports run one way: see docs/architecture.md.',
  })),
);
const engineApiZones = ['engine', 'fixers', 'verify', 'run'].map((folder) => ({
  target: ['./src/cli', './src/editor', './src/mcp', './src/connection', './src/index.ts', './src/extension.ts'],
  from: `./src/${folder}`,
  except: ['./api'],
  message: 'Hosts import the engine through engine/api.',
}));
const extensions = ['.ts', '.tsx', '.js', '.mjs', '.cjs'];

export default defineConfig(
  { ignores: ['dist', 'examples', 'test/cases', '.test-output'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }] },
  },
  { files: ['{src,scripts,bench,webview-ui}/**/*.{ts,tsx,js,mjs,cjs}'], rules: { complexity: ['error', 20] } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    files: ['{src,scripts,bench,webview-ui}/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': ['error', { disallowTypeAnnotations: false }],
      '@typescript-eslint/no-non-null-assertion': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    },
  },
  {
    files: ['{src,webview-ui}/**/*.{ts,tsx}'],
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': extensions,
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts', '.tsx'] },
      'import-x/resolver-next': [createNodeResolver({ extensions })],
    },
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ImportDeclaration[source.value="zod"] > ImportSpecifier',
          message: 'Use `import * as z`, which bundles only what is used.',
        },
        {
          selector: 'Property[key.name="outcome"] > Literal[value=/^(verified|unverified|refuted)$/]',
          message: 'Only src/verify/conclusion.ts decides an outcome.',
        },
      ],
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': [
        'error',
        {
          zones: [...layerZones, ...engineApiZones, { target: './webview-ui', from: './src', except: ['./protocol'] }],
        },
      ],
    },
  },
  {
    files: ['src/**/*.ts'],
    ignores: ['src/extension.ts', 'src/editor/**'],
    rules: { 'no-restricted-imports': ['error', { name: 'vscode', message: 'Only the editor host knows VS Code.' }] },
  },
);
