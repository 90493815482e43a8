export const markerPattern = /\[REDACTED_SECRET_\d+\]/g;

export function markerFor(number: number): string {
  return `[REDACTED_SECRET_${number}]`;
}

/** Also counts markers whose brackets, case or number a model has lost. */
export function countRedactionMarkers(text: string): number {
  return text.match(/REDACTED_SECRET|redacted[ _-]secret[ _-]\d/g)?.length ?? 0;
}
