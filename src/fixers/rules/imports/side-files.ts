import type { SourceFile } from '../../../context/code/codebase';

/** Tests, examples and old copies, whose definitions the program itself does not mean. */
export function isSideFile(path: string): boolean {
  const folder =
    /(?:^|\/)(?:tests?|__tests__|__mocks__|fixtures|examples?|docs|migrations|legacy|old|archive|backup|deprecated|dist|build)\//;
  return (
    folder.test(path) ||
    /(?:^|\/)(?:test_[^/]*|conftest\.py|setup\.py)$|[._](?:test|spec|old|backup|example|sample)\.\w+$/.test(path)
  );
}

/** Whether `file` may mean something in the file at `other`. Only a side file imports a side file. */
export function mayImport(file: SourceFile, other: string): boolean {
  return other !== file.path && (isSideFile(file.path) || !isSideFile(other));
}
