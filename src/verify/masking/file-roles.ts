import path from 'node:path';
import { grammarFor } from '../../languages/syntax';
import { isTestPath, testFolder } from '../../system/test-paths';

/**
 * `hook`: loaded by a runner or interpreter without being imported. `expected`: what tests compare with or feed in.
 * `settings`: of a runner, checker or build. `data`: what the program reads.
 */
export type FileRole = 'test' | 'hook' | 'expected' | 'settings' | 'script' | 'source' | 'data' | 'other';

const otherCode = /\.(c|h|cc|cpp|cxx|hpp|cs|rb|php|swift|kt|kts|scala|m|mm|dart|lua|pl|exs?|vue|svelte)$/i;
const hook =
  /(^|\/)(conftest\.py|(site|user)customize(\.py|\/.*)|[^/]*\.pth|__mocks__\/.*|(jest|vitest|mocha|tests?)[.-]setup\.\w+|setup-?(Tests?|Jest|Vitest)\.\w+|global-?(Setup|Teardown)\.\w+)$/i;
const expectedFolder =
  /(^|\/)(__snapshots__|snapshots?|(__)?fixtures?(__)?|goldens?|expected|baselines?|test_?data|cassettes)\//i;
const expectedName = /\.(snap|snapshot|ambr)$|(^|[._-])(expected|golden|approved|baseline)([._-]|$)/i;
const settings =
  /^(package\.json|[tj]sconfig.*\.json|pyproject\.toml|\.?pytest\.(ini|toml)|tox\.ini|setup\.cfg|\.?mypy\.ini|pyrightconfig\.json|\.?ruff\.toml|\.flake8|\.?pylintrc|\.coveragerc|\.(nyc|c8|mocha|eslint|npm)rc.*|\.eslintignore|\.rspec|(jest|vitest|vite|playwright|cypress|ava|eslint|karma)\.(config|conf|workspace)\..*|phpunit\.xml.*|pom\.xml|build\.gradle(\.kts)?|Cargo\.toml|noxfile\.py|.*\.csproj|CMakeLists\.txt)$/;
const script = /\.(sh|bash|zsh|mk|bat|cmd|ps1)$|^((GNU)?[Mm]akefile|[Jj]ustfile|Taskfile\.ya?ml|Dockerfile)$/;
const data =
  /\.(csv|tsv|psv|jsonc?|json5|jsonl|ndjson|txt|xml|ya?ml|log|dat|in|ini|toml|cfg|conf|properties|env)$|^\.env/i;

function isCode(file: string): boolean {
  return grammarFor(file) !== undefined || otherCode.test(file);
}

/** Whether a path holds tests or their helper code, and not their data. */
export function isTestFile(file: string): boolean {
  return isTestPath(file) && isCode(file);
}

export function roleOf(file: string, text: string): FileRole {
  const name = path.posix.basename(file);
  if (hook.test(file)) return 'hook';
  if (settings.test(name)) return 'settings';
  if (script.test(name) || /^#!.*\b(ba|z|da)?sh\b/.test(text.slice(0, 80))) return 'script';
  if (isTestFile(file)) return 'test';
  if (/\.(md|rst)$/i.test(name) && !expectedFolder.test(file) && !expectedName.test(name)) return 'other';
  if (isCode(name)) return /(^|\/)(__)?fixtures(__)?[/.]|^(expected|golden)[._]/.test(file) ? 'expected' : 'source';
  if (expectedFolder.test(file) || expectedName.test(name) || testFolder.test(file)) return 'expected';
  return data.test(name) && !/(^|\/)templates?\/|^requirements|lock\.\w+$/.test(file) ? 'data' : 'other';
}
