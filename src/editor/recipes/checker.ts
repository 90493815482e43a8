import path from 'node:path';
import type { Rerun } from '../inbox/capture';
import { rootHolding } from '../workspace';
import { findPython } from './interpreter';
import { nearest } from './nearest';

interface ProblemSource {
  /** Matches a diagnostic's `source`. */
  readonly source: RegExp;
  readonly program: string;
  /** The checker runs in the nearest folder that holds one of these. */
  readonly manifests: readonly string[];
  readonly args: (file: string, hasManifest: boolean) => string[];
}

const pythonManifests = ['pyproject.toml', 'setup.cfg'];
const checkers: readonly ProblemSource[] = [
  {
    source: /^(?:ts|typescript)$/,
    program: 'tsc',
    manifests: ['tsconfig.json'],
    args: (file, hasManifest) => [
      '--noEmit',
      '--pretty',
      'false',
      ...(hasManifest ? ['-p', '.'] : ['--allowJs', '--checkJs', file]),
    ],
  },
  { source: /^eslint$/, program: 'eslint', manifests: ['package.json'], args: (file) => [file] },
  { source: /^(?:pylance|pyright)$/, program: 'pyright', manifests: pythonManifests, args: (file) => [file] },
  { source: /^mypy$/, program: 'mypy', manifests: pythonManifests, args: (file) => [file] },
  {
    source: /^ruff$/,
    program: 'ruff',
    manifests: pythonManifests,
    args: (file) => ['check', '--output-format=concise', file],
  },
  { source: /^flake8$/, program: 'flake8', manifests: pythonManifests, args: (file) => [file] },
  { source: /^(?:compiler|syntax|go)$/, program: 'go', manifests: ['go.mod'], args: () => ['vet', './...'] },
  { source: /^(?:rustc|rust-analyzer)$/, program: 'cargo', manifests: ['Cargo.toml'], args: () => ['check'] },
];

/** The command-line checker that reports the same problems as the editor's `source`. */
export async function checkerRerun(source: string | undefined, file: string): Promise<Rerun> {
  const checker = checkers.find((candidate) => candidate.source.test(source?.toLowerCase() ?? ''));
  const root = rootHolding(file);
  if (!checker || !root) {
    return {
      recipe: null,
      reason: `Tracefix knows no command-line checker for problems from ${source ?? 'this source'}, so the patch was not run.`,
    };
  }
  const manifest = nearest(path.dirname(file), checker.manifests, root);
  const cwd = manifest ? path.dirname(manifest) : root;
  const local = nearest(cwd, [path.join('node_modules', '.bin', checker.program)]);
  const argv = [
    local ? path.relative(cwd, local) : checker.program,
    ...checker.args(`./${path.relative(cwd, file)}`, manifest !== undefined),
  ];
  const interpreter = checker.manifests === pythonManifests ? await findPython(undefined, cwd) : undefined;
  return { recipe: { command: { kind: 'argv', argv }, cwd, env: {}, interpreter } };
}
