/** Works a value out once for each object, which must not change afterwards. */
export function onceEach<Key extends object, Value extends NonNullable<unknown>>(
  derive: (key: Key) => Value,
): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => {
    let value = known.get(key);
    if (value === undefined) known.set(key, (value = derive(key)));
    return value;
  };
}
