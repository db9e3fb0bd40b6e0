// PLACEHOLDER
export const name = 'testwright';
