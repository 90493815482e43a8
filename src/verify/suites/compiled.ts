import path from 'node:path';
import { isBelow } from '../../system/project';
import { argv, foldersWith, groupByFolder, textBeforePatch, type Suite, type SuiteFinder } from './suite';

export const goSuites: SuiteFinder = {
  sources: /\.go$/,
  find({ runner }) {
    const files = runner.copy.files.filter((file) => file.endsWith('_test.go'));
    return [...groupByFolder(files, foldersWith(runner, /^go\.mod$/))].map<Suite>(([folder, group]) => ({
      command: argv('go', 'test', '-v', './...'),
      cwd: path.join(runner.project.root, folder),
      files: group,
      only: (some) => argv('go', 'test', '-v', ...new Set(some.map((file) => `./${path.posix.dirname(file)}`))),
    }));
  },
};

export const rustSuites: SuiteFinder = {
  sources: /\.rs$/,
  async find({ runner }) {
    const files: string[] = [];
    for (const file of runner.copy.files.filter((name) => name.endsWith('.rs'))) {
      if (/#\[(\w+::)?test\b|^\s*\/\/[/!] ```/m.test(await textBeforePatch(runner, file))) files.push(file);
    }
    const crates = foldersWith(runner, /^Cargo\.toml$/);
    const outermost = crates.filter((crate) => !crates.some((other) => other !== crate && isBelow(other, crate)));
    return [...groupByFolder(files, outermost)]
      .filter(([folder]) => crates.includes(folder))
      .map(([folder, group]) => ({
        command: argv('cargo', 'test', '--workspace', '--no-fail-fast'),
        cwd: path.join(runner.project.root, folder),
        files: group,
      }));
  },
};

export const javaSuites: SuiteFinder = {
  sources: /\.(java|kt)$/,
  find({ runner }) {
    const { root } = runner.project;
    const files = runner.copy.files.filter((file) => /(^|\/)src\/test\/.*\.(java|kt)$/.test(file));
    const has = (name: string): boolean => runner.copy.files.includes(name);
    const gradle = has('gradlew') ? path.join(root, 'gradlew') : 'gradle';
    const hasGradle = has('build.gradle') || has('build.gradle.kts');
    if (files.length === 0 || !(has('pom.xml') || hasGradle)) return [];
    const words = has('pom.xml') ? ['mvn', '--batch-mode', '--quiet'] : [gradle, '--no-daemon'];
    return [{ command: argv(...words, 'test'), cwd: root, files }];
  },
};
