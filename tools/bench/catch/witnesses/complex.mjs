export default function witness({ Complex }, { see, between, pick }) {
  const part = () => pick([0, 0, 1, -1, 0.5, 2, -3, between(-40, 40) / 8]);
  const value = () =>
    pick([
      () => ({ re: part(), im: part() }),
      () => [part(), part()],
      part,
      () => `${part()}+${between(1, 9)}i`,
      () => ({ abs: 2, arg: part() }),
    ])();
  const methods = Object.keys(Complex.prototype).filter((key) => typeof Complex.prototype[key] === 'function');
  for (let round = 0; round < 60; round++) {
    for (const method of methods)
      see(() => new Complex(value())[method](/ceil|floor|round/.test(method) ? between(0, 2) : value()));
  }
}
