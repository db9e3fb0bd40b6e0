// PLACEHOLDER
export function testwright(): { name: string } {
  return { name: 'testwright' };
}
