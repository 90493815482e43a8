// Prints how long a playlist runs.
const playlist = [
  { title: 'Intro', seconds: 95 },
  { title: 'Night Drive', seconds: 247 },
];

/** @param {{ title: string, seconds: number }[]} tracks */
function runningTime(tracks) {
  const totalSeconds = tracks.reduce((sum, track) => sum + track.seconds, 0);
  const minutes = Math.floor(totalSeconds / 60);
  return `${minutes} min ${totalSecnods % 60} s`;
}

console.log(`Running time: ${runningTime(playlist)}`);
