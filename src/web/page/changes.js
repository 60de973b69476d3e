/** Returns a test of whether any of some values is not what it was at the last call. */
export function watcher() {
  /** @type {unknown[]} */
  let seen = [];
  return (/** @type {unknown[]} */ ...values) => {
    const hasChanged = values.some((value, index) => value !== seen[index]);
    seen = values;
    return hasChanged;
  };
}
