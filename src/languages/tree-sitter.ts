// The package is CommonJS, so an `import()` of it would give these names in one build and not in another.
export { Language, Parser } from '@vscode/tree-sitter-wasm';
