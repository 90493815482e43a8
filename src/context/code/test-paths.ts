const testPath =
  /(?:^|\/)(?:tests?|__tests__|specs?)\/|(?:^|\/)(?:test[_-][^/]*|tests?\.\w+|conftest\.py|[^/]*[._-](?:tests?|spec)\.\w+)$/;

export function isTestPath(file: string): boolean {
  return testPath.test(file);
}
