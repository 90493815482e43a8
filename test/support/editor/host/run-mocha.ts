import Mocha from 'mocha';

/** Runs inside the extension host. `loadTests` is called once mocha's `describe` and `it` are globals. */
export async function runMocha(loadTests: () => void) {
  // The limit catches hangs on a busy machine; it is not a speed target.
  const mocha = new Mocha({ ui: 'bdd', timeout: 120_000, forbidOnly: true, forbidPending: true, failZero: true });
  mocha.suite.emit('pre-require', globalThis, 'test/host', mocha);
  loadTests();
  const failures = await new Promise<number>((resolve) => mocha.run(resolve));
  if (failures > 0) throw new Error(`${failures} of the extension host tests failed.`);
}
