/** Stands in for the editor's workspace storage, which also holds JSON only. */
export function memoryStorage(values: Record<string, unknown> = {}) {
  return {
    values,
    get: (key: string) => values[key],
    update: async (key: string, value: unknown) => void (values[key] = JSON.parse(JSON.stringify(value))),
  };
}
