/** Where a suggested search leads if the user follows it. Tracefix never fetches it. */
export function searchLink(query: string): string {
  return `https://duckduckgo.com/?${new URLSearchParams({ q: query }).toString()}`;
}
