/** A bug that one release of a package has, and that the next one fixes with a test. */
export interface RealBug {
  readonly registry: 'npm' | 'pypi';
  readonly name: string;
  readonly faulty: string;
  readonly fixed: string;
  /** The fixed release's test file. Its first failure on the faulty code is this bug. */
  readonly test: string;
  /** Where the fix changes the faulty release. Model-labelled from the difference between the two. */
  readonly file: string;
  readonly line: number;
}

type Row = readonly [name: string, faulty: string, fixed: string, test: string, file: string, line: number];

const from = (registry: RealBug['registry'], rows: readonly Row[]): RealBug[] =>
  rows.map(([name, faulty, fixed, test, file, line]) => ({ registry, name, faulty, fixed, test, file, line }));

/** The selection is not tuned on these packages. Keep it so, or the figures mean little. */
export const measuredBugs: readonly RealBug[] = [
  ...from('npm', [
    ['fastq', '1.17.0', '1.17.1', 'test/test.js', 'queue.js', 95],
    ['qs', '6.9.1', '6.9.2', 'test/parse.js', 'lib/parse.js', 106],
    ['qs', '6.9.2', '6.9.3', 'test/parse.js', 'lib/parse.js', 95],
    ['qs', '6.9.3', '6.9.4', 'test/stringify.js', 'lib/stringify.js', 78],
    ['qs', '6.10.2', '6.10.3', 'test/parse.js', 'lib/parse.js', 139],
    ['qs', '6.10.3', '6.10.4', 'test/stringify.js', 'lib/stringify.js', 129],
    ['qs', '6.10.4', '6.10.5', 'test/stringify.js', 'lib/stringify.js', 129],
    ['shell-quote', '1.7.2', '1.7.3', 'test/quote.js', 'index.js', 13],
    ['shell-quote', '1.8.0', '1.8.1', 'test/comment.js', 'parse.js', 145],
    ['shell-quote', '1.8.1', '1.8.2', 'test/quote.js', 'quote.js', 5],
  ]),
  ...from('pypi', [
    ['click', '8.1.2', '8.1.3', 'tests/test_options.py', 'src/click/core.py', 2581],
    ['jinja2', '3.1.2', '3.1.3', 'tests/test_ext.py', 'src/jinja2/ext.py', 506],
    ['jinja2', '3.1.2', '3.1.3', 'tests/test_filters.py', 'src/jinja2/filters.py', 278],
    ['jinja2', '3.1.2', '3.1.3', 'tests/test_inheritance.py', 'src/jinja2/parser.py', 316],
    ['mistune', '3.1.0', '3.1.1', 'tests/test_hooks.py', 'src/mistune/toc.py', 124],
    ['parse', '1.20.0', '1.20.1', 'tests/test_parse.py', 'parse.py', 310],
    ['parse', '1.20.1', '1.20.2', 'tests/test_parse.py', 'parse.py', 401],
    ['pathspec', '0.12.0', '0.12.1', 'tests/test_03_pathspec.py', 'pathspec/pathspec.py', 280],
    ['pyflakes', '3.3.0', '3.3.1', 'pyflakes/test/test_other.py', 'pyflakes/checker.py', 1012],
    ['pyflakes', '3.3.1', '3.3.2', 'pyflakes/test/test_other.py', 'pyflakes/checker.py', 529],
  ]),
];

/** For tuning. */
export const tuningBugs: readonly RealBug[] = [
  ...from('npm', [
    ['minimist', '1.2.5', '1.2.6', 'test/proto.js', 'index.js', 73],
    ['object-inspect', '1.10.1', '1.10.2', 'test/values.js', 'index.js', 228],
  ]),
  ...from('pypi', [
    ['sqlparse', '0.4.1', '0.4.2', 'tests/test_parse.py', 'sqlparse/keywords.py', 65],
    ['sqlparse', '0.4.1', '0.4.2', 'tests/test_regressions.py', 'sqlparse/keywords.py', 96],
    ['sqlparse', '0.4.2', '0.4.3', 'tests/test_grouping.py', 'sqlparse/engine/grouping.py', 342],
    ['sqlparse', '0.4.2', '0.4.3', 'tests/test_regressions.py', 'sqlparse/engine/grouping.py', 95],
    ['sqlparse', '0.4.2', '0.4.3', 'tests/test_utils.py', 'sqlparse/utils.py', 58],
    ['sqlparse', '0.4.3', '0.4.4', 'tests/test_grouping.py', 'sqlparse/keywords.py', 53],
    ['sqlparse', '0.4.3', '0.4.4', 'tests/test_regressions.py', 'sqlparse/sql.py', 431],
  ]),
];
