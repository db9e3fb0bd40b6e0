export default async function witness(core, { see, between, pick }) {
  const key = () => pick([['todos'], ['todos', 1], ['todos', { done: true, page: 2 }], ['user']]);
  const data = () => pick([1, 'a', [1, 2], [1, { a: 1 }], { a: [1], b: 2 }, { a: [1] }]);
  const settle = (promise) =>
    promise.then(
      (value) => see(() => value),
      (error) => see(() => error),
    );
  for (let round = 0; round < 40; round++) {
    const client = new core.QueryClient({ defaultOptions: { queries: { retry: false, gcTime: Infinity } } });
    const queryFn = pick([async () => round, () => Promise.reject(new Error('down'))]);
    see(() => [core.hashKey(key()), core.partialMatchKey(key(), key()), core.replaceEqualDeep(data(), data())]);
    see(() => client.setQueryData(key(), data()));
    see(() => client.setQueryDefaults(key(), { staleTime: between(0, 1) * 1000 }));
    await settle(client.fetchQuery({ queryKey: key(), queryFn }));
    await settle(client.invalidateQueries({ queryKey: key(), exact: pick([true, false]) }));
    see(() => [
      client.getQueryState(key()),
      client.getQueriesData({ queryKey: key() }),
      client.getQueryDefaults(key()),
      client.isFetching(),
    ]);
    const observer = new core.QueryObserver(client, { queryKey: key(), queryFn });
    await settle(observer.refetch().then((result) => ({ ...result, promise: undefined })));
    await settle(new core.MutationObserver(client, { mutationFn: queryFn, gcTime: Infinity }).mutate(round));
    see(() => client.removeQueries({ queryKey: key() }));
    see(() => {
      const other = new core.QueryClient();
      core.hydrate(other, core.dehydrate(client));
      return other.getQueriesData({});
    });
  }
}
