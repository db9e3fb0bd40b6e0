/**
 * Vitest lists every mock that was ever made, with its calls. Over thousands of runs that fills the heap, and makes
 * each `resetAllMocks` slower than the last. This has the list let go of mocks that nothing else can reach.
 */
export function holdMocksWeakly(makeMock: () => object): void {
  for (const list of setsThatReceive(makeMock)) {
    const refs = new Set<WeakRef<object>>([...list].map((mock) => new WeakRef(mock)));
    const freed = new FinalizationRegistry<WeakRef<object>>((ref) => refs.delete(ref));
    const alive = (): object[] => [...refs].flatMap((ref) => ref.deref() ?? []);
    list.clear();
    Object.assign(list, {
      add(mock: object) {
        const ref = new WeakRef(mock);
        refs.add(ref);
        freed.register(mock, ref);
        return list;
      },
      forEach: (visit: (mock: object) => void) => alive().forEach(visit),
      [Symbol.iterator]: () => alive().values(),
    });
  }
}

/** The list is private to Vitest's module, so it is found by watching where a new mock goes. */
function setsThatReceive(makeMock: () => object): Set<object>[] {
  const { add } = Set.prototype;
  const added: [Set<object>, unknown][] = [];
  Set.prototype.add = function (this: Set<object>, value: unknown) {
    added.push([this, value]);
    return add.call(this, value);
  };
  try {
    const mock = makeMock();
    return added.flatMap(([set, value]) => (value === mock ? [set] : []));
  } finally {
    Set.prototype.add = add;
  }
}
