export default function witness(redux, { see, between, pick }) {
  const count = (state = 0, action) => (action.type === 'add' ? state + action.by : state);
  const log = (state = [], action) => (action.type === 'note' ? [...state, action.by] : state);
  const action = () =>
    pick([{ type: 'add', by: between(1, 5) }, { type: 'note', by: 1 }, { type: 'other' }, {}, { type: 1 }, [], null]);
  for (let round = 0; round < 60; round++) {
    const heard = [];
    const spy = (name) => (api) => (next) => (each) => (heard.push([name, api.getState()]), next(each));
    let store;
    see(() => {
      const reducer = redux.combineReducers({ count, log });
      const rest = pick([
        [],
        [{ count: 5 }],
        [{ stray: 1 }],
        [redux.applyMiddleware(spy('a'), spy('b'))],
        [{ count: 2 }, redux.applyMiddleware(spy('c'))],
      ]);
      store = redux.legacy_createStore(reducer, ...rest);
    });
    see(() => {
      const stop = store.subscribe(() => heard.push('first'));
      store.subscribe(() => heard.push('second'));
      see(() => store.dispatch(action()));
      stop();
    });
    see(() => redux.bindActionCreators({ add: (by) => ({ type: 'add', by }), other: 1 }, store.dispatch).add(2));
    see(() => redux.bindActionCreators(pick([action, null, 'text']), store.dispatch)());
    see(() => store.replaceReducer(pick([redux.combineReducers({ count }), 5])));
    see(() =>
      store['@@observable']()
        .subscribe({ next: (state) => heard.push(state) })
        .unsubscribe(),
    );
    see(() => [store.getState(), heard]);
    see(() => redux.combineReducers({ broken: () => undefined })({}, { type: 'add' }));
    see(() => redux.compose(...[(x) => x + 1, (x) => x * 2, (x) => x - 3].slice(between(0, 3)))(round));
    see(() => [redux.isAction(action()), redux.isPlainObject(pick([{}, [], null, new Date(0), Object.create(null)]))]);
  }
}
