import { useState, type FormEvent } from 'react';

export function CheckoutForm({ onSubmit }: { onSubmit: (email: string) => Promise<void> }) {
  const [email, setEmail] = useState('');
  const [accepted, setAccepted] = useState(false);
  const [sending, setSending] = useState(false);
  const [error, setError] = useState<string>();

  async function submit(event: FormEvent) {
    event.preventDefault();
    if (!email.includes('@')) return setError('Enter a valid email address.');
    if (!accepted) return setError('Accept the terms to continue.');
    setError(undefined);
    setSending(true);
    try {
      await onSubmit(email.trim());
    } catch (reason) {
      setError((reason as Error).message);
    } finally {
      setSending(false);
    }
  }

  return (
    <form onSubmit={submit} noValidate>
      <label>
        Email
        <input value={email} onChange={(event) => setEmail(event.target.value)} />
      </label>
      <label>
        <input type="checkbox" checked={accepted} onChange={(event) => setAccepted(event.target.checked)} />I accept the
        terms
      </label>
      {error && <p role="alert">{error}</p>}
      <button disabled={sending}>{sending ? 'Placing order…' : 'Place order'}</button>
    </form>
  );
}
