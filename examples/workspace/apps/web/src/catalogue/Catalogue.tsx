import { useEffect, useState } from 'react';
import { searchBooks, type Book } from '../api';
import { BookCard } from './BookCard';
import { useDebounced } from './use-debounced';

export function Catalogue({ onAdd }: { onAdd: (book: Book) => void }) {
  const [text, setText] = useState('');
  const [books, setBooks] = useState<Book[]>();
  const [failed, setFailed] = useState(false);
  const query = useDebounced(text.trim());

  useEffect(() => {
    setFailed(false);
    searchBooks(query).then(setBooks, () => setFailed(true));
  }, [query]);

  return (
    <section>
      <input type="search" aria-label="Search" value={text} onChange={(event) => setText(event.target.value)} />
      {failed && <p role="alert">The catalogue is not available.</p>}
      {!books && !failed && <p>Loading…</p>}
      {books?.length === 0 && <p>No books match your search.</p>}
      {books?.map((book) => (
        <BookCard key={book.id} book={book} onAdd={onAdd} />
      ))}
    </section>
  );
}
