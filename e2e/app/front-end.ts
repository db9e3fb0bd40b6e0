// The sources of a small React application, and of a Next.js one, for applications.test.ts.

export const REACT_SOURCES = {
  'src/back.tsx': `
    import { Link, useNavigate } from 'react-router';

    export function Back({ to }: { to: string }) {
      const navigate = useNavigate();
      return <nav><Link to="/">Home</Link><button onClick={() => navigate(to)}>Back</button></nav>;
    }`,
  'src/count.tsx': `
    import { useSelector } from 'react-redux';
    import styles from './count.module.css';

    export function Count({ label = '' }: { label?: string }) {
      const count = useSelector((state: { count: number }) => state.count);
      return <p className={count > 0 ? styles.hot : styles.cold}>{label ? <b>{label}</b> : null}{count > 9 ? '9+' : count}</p>;
    }`,
  'src/count.module.css': '.hot { color: red; }\n.cold { color: blue; }\n',
  'src/css.d.ts': "declare module '*.module.css' { const classes: Record<string, string>; export default classes; }",
  'src/use-total.ts': `
    import { useQuery } from '@tanstack/react-query';

    export const useTotal = (id: string) => useQuery({ queryKey: [id], queryFn: async () => id.length * 2 });`,
  'src/total.tsx': `
    import { useTotal } from './use-total';

    export function Total({ id }: { id: string }) {
      const { data, isPending, isError } = useTotal(id);
      if (isPending) return <p>Loading</p>;
      return isError ? <p role="alert">No total</p> : <p>Total {data}</p>;
    }`,
  'src/use-dark.ts': `
    import { useState } from 'react';

    export const useDark = () => useState(() => window.matchMedia('(prefers-color-scheme: dark)').matches)[0];`,
  'src/menu.tsx': `
    import { useEffect, useState } from 'react';

    export function Menu() {
      const [isOpen, setOpen] = useState(false);
      useEffect(() => {
        const close = () => window.innerWidth > 600 && setOpen(false);
        window.addEventListener('resize', close);
        return () => window.removeEventListener('resize', close);
      }, []);
      return <section><div onClick={() => setOpen(true)}><b>Menu</b></div>{isOpen && <p>Settings</p>}</section>;
    }`,
  'src/pager.tsx': `// testwright-ignore

    export const useSave = () => ({
      save: (page: number, options: { onSuccess(id: string): void }) => void fetch('/' + page).then(() => options.onSuccess('')),
    });
    export const Pager = ({ onPick }: { onPick(page: number): void }) => <p onClick={() => fetch('/').then(() => onPick(1))} />;`,
  'src/pages.tsx': `
    import { useState } from 'react';
    import { Pager, useSave } from './pager';

    export function Pages() {
      const { save } = useSave();
      const [saved, setSaved] = useState('');
      return <div><Pager onPick={(page) => save(page + 1, { onSuccess: (id) => setSaved('Saved ' + id) })} />{saved}</div>;
    }`,
  'src/names.tsx': `
    export const Names = ({ names }: { names: string[] }) => <ul>{[...names].sort().map((name) => <li key={name}>{name}</li>)}</ul>;`,
  'src/ids.ts': `
    import { nanoid } from '@reduxjs/toolkit';

    const ids = new Set([nanoid(), nanoid()]);
    if (ids.size < 2) throw new Error('The ids collide');

    export const isFull = (limit: number) => ids.size >= limit;`,
  'src/basket.ts': `
    import { create } from 'zustand';

    export const useBasket = create<{ count: number; add: (quantity: number) => void }>((set) => ({
      count: 0,
      add: (quantity) => set((state) => ({ count: Math.min(state.count + quantity, 10) })),
    }));`,
  'src/todos.ts': `
    import { createSlice, type PayloadAction } from '@reduxjs/toolkit';

    const todos = createSlice({
      name: 'todos',
      initialState: { items: [] as string[] },
      reducers: {
        removed(state, action: PayloadAction<string>) {
          state.items = state.items.filter((item) => item !== action.payload);
        },
      },
    });

    export const { removed } = todos.actions;
    export default todos.reducer;`,
  'src/themed/testwright.support.tsx': `
    import type { ReactNode } from 'react';

    Object.assign(globalThis, { BRAND: 'Acme' });

    export const wrapper = ({ children }: { children: ReactNode }) => <main>{children}</main>;`,
  'src/themed/brand.tsx': `
    declare const BRAND: string;
    const brand = BRAND.toUpperCase();

    export const Brand = () => <h1>{brand}</h1>;`,
};

export const NEXT_SOURCES = {
  'src/notes-data.ts': `// testwright-ignore

    export async function findNote(id: string): Promise<{ title: string } | undefined> {
      return (await fetch('https://example.com/notes/' + id)).json();
    }`,
  'src/app/page.tsx': `
    import { notFound } from 'next/navigation';
    import { findNote } from '../notes-data';

    export default async function NotePage({ params }: { params: Promise<{ id: string }> }) {
      const note = await findNote((await params).id);
      if (!note) notFound();
      return <h1>{note.title}</h1>;
    }`,
  'src/app/route.ts': `
    import { revalidateTag } from 'next/cache';
    import { NextResponse, type NextRequest } from 'next/server';

    export async function POST(request: NextRequest) {
      const tag = request.nextUrl.searchParams.get('tag');
      if (!tag) return NextResponse.json({ error: 'tag is required' }, { status: 400 });
      revalidateTag(tag);
      return NextResponse.json({ tag });
    }`,
  'src/app/actions.ts': `'use server';
    import { cookies } from 'next/headers';
    import { redirect } from 'next/navigation';

    export async function chooseTheme(form: FormData) {
      (await cookies()).set('theme', String(form.get('theme')));
      redirect('/settings');
    }`,
};
