export default function witness(library, { see, between, pick }) {
  const bytes = () =>
    Uint8Array.from({ length: between(0, 12) }, () => pick([0, 255, between(0, 255), between(32, 126)]));
  const coders = Object.entries(library).filter(([name, coder]) => coder.encode && !name.startsWith('bech32'));
  for (let round = 0; round < 40; round++) {
    for (const [, coder] of coders) {
      const data = bytes();
      see(() => coder.encode(data));
      see(() => coder.decode(coder.encode(data)));
      see(() => coder.decode(coder.encode(data).slice(1) + pick(['', '=', '!'])));
    }
    for (const coder of [library.bech32, library.bech32m]) {
      const data = bytes();
      const text = () => coder.encode('bc', coder.toWords(data));
      see(text);
      see(() => coder.fromWords(coder.decode(text()).words));
      see(() => coder.decode(pick([text().toUpperCase(), `${text()}q`, text().slice(2)])));
    }
  }
}
