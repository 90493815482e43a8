/** How the panel and the command line name the five checks. */
export const checkTitles = {
  reproduced: 'Reproduced',
  passes: 'Passes',
  'ran-the-patch': 'Ran the patch',
  'nothing-else-broke': 'Nothing else broke',
  'not-masked': 'Not masked',
} as const;
