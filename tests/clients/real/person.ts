import type { Rig } from './Rig';

/** A person takes control of the shared screen, and hands it back. */
export async function comeAndGo(rig: Rig): Promise<void> {
  const { id } = await rig.screen();
  await rig.asPerson('POST', `/screens/${id}/control`);
  await rig.asPerson('DELETE', `/screens/${id}/control`);
}

/** Runs `work` while the shared screen has the secret PIN, which is seven bytes long. */
export async function withPin<T>(rig: Rig, work: () => Promise<T>): Promise<T> {
  const { id } = await rig.screen();
  await rig.asPerson('PUT', '/secrets/PIN', { value: '73$91!5', screen_ids: [id] });
  try {
    return await work();
  } finally {
    await rig.asPerson('DELETE', '/secrets/PIN');
  }
}
