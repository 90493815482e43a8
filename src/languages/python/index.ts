import path from 'node:path';
import { listFiles } from '../../files/listing';
import { firstProjectFile, foldersAbove, sharedFolders } from '../../files/read';
import type { Project } from '../../system/project';
import { childrenOf, field } from '../nodes';
import { assignmentPattern, type LanguageSupport } from '../support';
import { readPythonImports } from './imports';
import { pinnedPythonVersion, toolSettings, versionFiles } from './manifests';
import { findPythonPackage } from './packages';

export const python: LanguageSupport = {
  name: 'python',
  grammars: ['python'],
  nodes: {
    function: 'function_definition',
    lambda: 'lambda',
    class: 'class_definition',
    variable: 'assignment',
    call: 'call',
    loop: 'for_statement while_statement',
    while: 'while_statement',
    loopClause: 'for_in_clause',
    comprehension: 'list_comprehension set_comprehension dictionary_comprehension generator_expression',
    conditional: 'conditional_expression',
    catch: 'except_clause',
    raise: 'raise_statement',
    await: 'await',
    yield: 'yield',
    block: 'module block',
    return: 'return_statement',
    jump: 'continue_statement break_statement',
    name: 'identifier',
    member: 'attribute',
    subscript: 'subscript',
    string: 'string',
    interpolation: 'interpolation',
    number: 'integer float',
    spread: 'list_splat dictionary_splat',
    sequence: 'list tuple set',
    mapping: 'dictionary',
    assignment: 'assignment augmented_assignment',
    import: 'import_statement import_from_statement future_import_statement',
  },
  wrappers: ['decorated_definition'],
  sharesFolder: false,
  namesOf(node) {
    const target = field(node, 'name') ?? field(node, 'left');
    const targets = target?.type.includes('pattern') ? childrenOf(target) : [target];
    return targets.flatMap((item) => (item?.type === 'identifier' ? [item.text] : []));
  },
  basesOf: (node) =>
    childrenOf(field(node, 'superclasses'))
      .filter((base) => base.type !== 'keyword_argument')
      .map((base) => (base.type === 'subscript' && field(base, 'value')) || base),
  importStatementsOf: readPythonImports,
  resolve,
  submodule: (module, name) => (module.endsWith('.') ? module + name : `${module}.${name}`),
  definitionPattern: (word) => String.raw`\b(?:def|class|type)\s+${word}|${assignmentPattern(word)}`,
  packages: {
    nameOf: (module) => module.split('.')[0] ?? '',
    find: findPythonPackage,
    sources: [/\.pyi?$/],
    declares: (name) => new RegExp(`\\b(?:def|class) ${name.replace(/\W/g, '')}\\b`),
    versionFiles,
    pinnedVersion: pinnedPythonVersion,
  },
  folderKind(read) {
    if (toolSettings(read('pyproject.toml'), 'uv')?.workspace) return 'workspace';
    const manifests = ['pyproject.toml', 'setup.py', 'setup.cfg', 'pytest.ini'];
    return manifests.some((name) => read(name) !== undefined) ? 'project' : undefined;
  },
};

async function resolve(project: Project, file: string, module: string): Promise<string[]> {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const name = module.slice(dots).replaceAll('.', '/');
  const endings = name === '' ? ['__init__.py'] : [`${name}.py`, `${name}/__init__.py`];
  const above = foldersAbove(file);
  const folders = dots > 0 ? above.slice(dots - 1, dots) : above.flatMap((folder) => [folder, `${folder}/src`]);
  const candidates = folders.flatMap((folder) => endings.map((ending) => `${folder}/${ending}`));
  const found = await firstProjectFile(project, candidates);
  if (found || dots > 0) return found ? [found] : [];

  // An editable install or PYTHONPATH can make any folder that is not itself a package a place to import from.
  const { files } = await listFiles(project);
  const isImportable = (other: string, ending: string): boolean =>
    other.endsWith(`/${ending}`) && !files.includes(path.posix.join(other.slice(0, -ending.length), '__init__.py'));
  return files
    .filter((other) => endings.some((ending) => isImportable(other, ending)))
    .sort((a, b) => sharedFolders(file, b) - sharedFolders(file, a))
    .slice(0, 1);
}
