import { describe, expect, test } from 'vitest';
import { analyseFiles, contentsAt, shapesAt } from '../../../engine/analysis/test-support.ts';
import type { FileFacts } from '../../../shared/facts.ts';
import type { ReactDetails } from '../scenario.ts';
import { adapter } from './adapter.ts';

function factsOf(files: Record<string, string>): FileFacts {
  return analyseFiles(files, [adapter]).facts;
}

function wrappersOf({ subjects }: FileFacts, name = 'View'): string[] {
  return (subjects.find(({ titles }) => titles[0] === name)!.drive!.details as ReactDetails).wrappers;
}

function mocksOf({ mockTargets }: FileFacts): string[] {
  return mockTargets.map(
    ({ path, script, inert }) => `${path.join('.')} ${script?.kind ?? (inert ? 'inert' : 'call')}`,
  );
}

describe('providers', () => {
  test('come from what children use, and a provider gets those that it needs itself', () => {
    const facts = factsOf({
      'view.tsx': "import { Menu } from './menu'; export const View = () => <Menu />;",
      'menu.tsx': `
        import { createContext, useContext } from 'react';
        import { useLocation } from 'react-router';
        const Open = createContext(null);
        export const OpenProvider = ({ children }) => <Open.Provider value={useLocation()}>{children}</Open.Provider>;
        export const Menu = () => <p>{useContext(Open)}</p>;`,
    });
    expect(wrappersOf(facts)).toEqual(['inRouter', 'inOpenProvider']);
    expect(mocksOf(facts)).toEqual([]);
  });

  test('are not added around a component that renders its own', () => {
    const facts = factsOf({
      'view.tsx': `
        import { BrowserRouter, Link } from 'react-router';
        export const View = () => <BrowserRouter><Link to="/" /></BrowserRouter>;`,
    });
    expect(wrappersOf(facts)).toEqual([]);
  });

  test.each([
    ['another package', "import { ThemeProvider } from 'styles-react';"],
    ['a re-export', "import { ThemeProvider } from './kit';"],
  ])('of a theme go around styles that read it, and may come from %s', (_, line) => {
    const facts = factsOf({
      'view.tsx': `
        import styled from 'styles/macro';
        const Box = styled.div((props) => props.theme.color);
        const Bare = styled.div(() => 'red');
        export const View = () => <Box />;
        export const Plain = () => <Bare />;`,
      'kit.ts': "import * as kit from 'styles'; export const { ThemeProvider } = kit;",
      'app.tsx': `${line}
        export const light = { color: 'black' };
        export const App = () => <ThemeProvider theme={light} />;`,
    });
    expect(wrappersOf(facts)).toEqual(['inThemeProvider']);
    expect(wrappersOf(facts, 'Plain')).toEqual([]);
  });

  test('of a package are those that the application renders, and parts get their parents', () => {
    const facts = factsOf({
      'view.tsx': `
        import { Helmet } from 'helmet';
        import * as Kit from 'kit';
        export const View = () => <Helmet />;
        export const Tabs = (props) => <Kit.Root {...props} />;
        export const TabsList = (props) => <Kit.List {...props} />;
        export const TabsTrigger = (props) => <Kit.Trigger {...props} />;`,
      'app.tsx': `
        import { HelmetProvider } from 'helmet';
        import { Tabs, TabsList, TabsTrigger } from './view';
        export const App = () => <HelmetProvider><Tabs><div><TabsList><TabsTrigger /></TabsList></div></Tabs></HelmetProvider>;`,
    });
    expect(wrappersOf(facts)).toEqual(['inHelmetProvider']);
    expect(wrappersOf(facts, 'TabsTrigger')).toEqual(['inTabs', 'inTabsList']);
  });
});

test("the project's own render is found by what it calls and returns", () => {
  const { facts } = analyseFiles(
    {
      'view.tsx': "import { Link } from 'react-router'; export const View = () => <Link to='/' />;",
      'kit.tsx': `
        import { render } from '@testing-library/react';
        import { BrowserRouter } from 'react-router';
        export const later = async (ui) => render(<BrowserRouter>{ui}</BrowserRouter>);
        export const show = (ui): { rerender(): void } => render(<BrowserRouter>{ui}</BrowserRouter>);`,
    },
    [{ ...adapter, detectorFor: (context) => adapter.detectorFor({ ...context, helpers: context.loaded.slice(1) }) }],
  );
  expect(wrappersOf(facts)).toEqual([]);
  expect(facts.subjects[0]!.drive!.collaborators).toMatchObject([{ of: { name: 'show' } }]);
});

describe('mocks', () => {
  const facts = factsOf({
    'view.tsx': `
      import { Author } from './author';
      import { label, savePost, usePosts } from './posts';
      export function View() {
        const { titles, loading, error } = usePosts();
        return <p onClick={() => savePost()}>{label(loading || error)}{titles.map((title) => <Author of={title} />)}</p>;
      }`,
    'author.tsx':
      "import { usePosts } from './posts'; export const Author = ({ of }) => <p>{usePosts().titles[of]}</p>;",
    'posts.ts': `
      export const label = (value: unknown): string => String(value);
      export const savePost = async (): Promise<void> => void (await fetch('/posts'));
      export function usePosts() {
        fetch('/posts');
        return {} as { titles: string[]; loading: boolean; error: string | null; reload(): void };
      }`,
  });

  test('replace the hooks, calls and children that reach a server, and nothing else', () => {
    expect(mocksOf(facts).slice(0, 3)).toEqual(['usePosts hook', 'savePost call', 'Author component']);
    expect(facts.mockTargets.slice(0, 3).map(({ module }) => module!.needsOriginal)).toEqual([true, true, false]);
  });

  test('reply with the members in use, in one phase at a time', () => {
    const { scenario } = facts.subjects[0]!.drive!;
    expect(contentsAt(facts, scenario, 'posts')).toEqual(['titles', 'loading', 'error']);
    const phases = shapesAt(facts, scenario, 'posts').map((shape) =>
      shape.kind === 'object' ? shape.fields.slice(1).flatMap((field) => contentsAt(facts, field.shape)) : [],
    );
    expect(phases).toEqual([
      [false, null],
      [true, null],
      [false, 'The request failed'],
    ]);
  });

  test('keep a client from loading when only a constant is taken from the module that uses it', () => {
    const { mockTargets } = factsOf({
      'view.tsx': "import { TITLE } from './posts'; export const View = () => <p>{TITLE}</p>;",
      'posts.ts': "import { get } from './client'; export const TITLE = 'Posts'; export const load = () => get();",
      'client.ts': "export const get = () => fetch('/posts');",
    });
    expect(mockTargets).toMatchObject([{ path: ['get'], inert: '{}' }]);
  });

  test('may give nothing where the code asks whether a value is there, whatever its type', () => {
    const doubting = factsOf({
      'view.tsx': `
        import { useAuthor } from './author';
        export function View() {
          const author = useAuthor();
          return <p>{author ? author.name : 'Unknown'}</p>;
        }`,
      'author.ts': "export const useAuthor = () => (fetch('/author'), { name: '' });",
    });
    const replies = shapesAt(doubting, doubting.subjects[0]!.drive!.scenario, 'author');
    expect(replies.map(({ kind }) => kind)).toEqual(['object', 'constant']);
  });

  test('give a promise that has methods of its own as those methods', () => {
    const saving = factsOf({
      'view.tsx': "import { save } from './posts'; export const View = () => <p onClick={() => save().unwrap()} />;",
      'posts.ts': "export const save = () => fetch('/posts') as Promise<unknown> & { unwrap(): Promise<void> };",
    });
    const [mock] = shapesAt(saving, saving.mockTargets[0]!.shape);
    expect(mock?.kind === 'object' && contentsAt(saving, mock.calls[0]!.returns)).toEqual(['unwrap']);
  });

  test('replace the functions of a module that connects as it loads', () => {
    const chat = factsOf({
      'view.tsx': "import { send } from './chat'; export const View = () => <p onClick={() => send()} />;",
      'chat.ts': `
        import { socket } from 'sockets';
        socket.on('connect', () => {});
        export function send(): void { socket.emit('hello'); }`,
    });
    expect(mocksOf(chat)).toEqual(['send call']);
  });

  test("stand in for Next.js's fonts and markers", () => {
    const view = `
      import 'server-only';
      import { Inter } from 'next/font/google';
      const inter = Inter({});
      export const View = () => <p className={inter.className} />;`;
    const { mockTargets } = factsOf({ 'view.tsx': view });
    expect(mockTargets.filter(({ inert }) => inert).map(({ module }) => module!.specifier)).toEqual([
      'next/font/google',
      'server-only',
    ]);
  });
});
