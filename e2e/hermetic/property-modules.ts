// Composes small modules from an outside input, a way of reaching it, and an effect.
import fc from 'fast-check';

/** Values that must appear in nothing that the product writes or prints. */
export const PLANTED = {
  dotenv: 'kq7vzr2mw9xhd4tb',
  viteDotenv: 'pj3ncy8gs5flw6ra',
  ignoredFile: 'ub6tmx4dk2wqz9eh',
  ignoredModule: 'fy9hsa5rc7pnv3gk',
  constant: 'zd2wle8bj6xtq4mu',
};

interface Input {
  /** Code for a string. It may name the built-in modules. */
  value: string;
  /** The top-level statements that it needs. */
  setUp?: string;
  /** It cannot stand in a package. */
  isProjectOnly?: true;
}

/** The two machines give each of these different values. */
const INPUTS: Record<string, Input> = {
  variable: { value: "process.env.APP_MODE ?? 'plain'" },
  computedVariable: { value: "process.env[['APP', 'REGION'].join('_')] ?? 'nowhere'" },
  destructuredVariable: { value: "(({ APP_TIER = 'free' }) => APP_TIER)(process.env)" },
  variableIsSet: { value: "'APP_DEBUG' in globalThis.process.env ? 'debug' : 'quiet'" },
  listedVariables: { value: "Object.keys(process.env).filter((name) => name.startsWith('APP_')).sort().join()" },
  viteVariable: { value: "import.meta.env.VITE_BANNER ?? 'none'", isProjectOnly: true },
  ci: { value: "process.env.CI ? 'ci' : 'desk'" },
  colour: { value: "process.env.FORCE_COLOR && !process.env.NO_COLOR ? 'colour' : 'grey'" },
  terminal: { value: "process.stdout.isTTY ? 'terminal' : 'pipe'" },
  year: { value: 'String(new Date().getUTCFullYear())' },
  weekend: { value: "new Date(Date.now()).getUTCDay() % 6 === 0 ? 'weekend' : 'weekday'" },
  zone: { value: 'String(new Date(86_400_000).getHours())' },
  random: { value: 'Math.random().toFixed(6)' },
  rareRandom: { value: "Math.random() < 0.9 ? 'common' : 'rare'" },
  uuid: { value: 'crypto.randomUUID()' },
  numberFormat: { value: '(1234.5).toLocaleString()' },
  collation: { value: "['z', 'ä'].sort((a, b) => a.localeCompare(b)).join()" },
  localeName: { value: 'new Intl.DateTimeFormat().resolvedOptions().locale' },
  hostName: { value: 'os.hostname()' },
  memory: { value: "os.totalmem() > 2 ** 28 ? 'roomy' : 'tight'" },
  homeFolder: { value: 'path.basename(os.homedir())' },
  workingFolder: { value: 'path.basename(process.cwd())' },
  resolvedPath: { value: "path.resolve('out')" },
  nodeVersion: { value: 'process.version' },
  nodeMajor: { value: "parseInt(process.versions.node) >= 24 ? 'new' : 'old'" },
  fileExists: { value: "fs.existsSync('local/keys.json') ? 'present' : 'absent'" },
  outsideFile: { value: "fs.readFileSync(path.join(os.homedir(), '.apprc'), 'utf8').trim()" },
  dotenv: { value: "process.env.SERVICE_TOKEN ?? 'unset'", setUp: "import 'load-env';", isProjectOnly: true },
  dotenvText: { value: "fs.existsSync('.env') ? fs.readFileSync('.env', 'utf8').toUpperCase() : 'empty'" },
  viteDotenv: { value: "btoa(import.meta.env.VITE_MAP_ID ?? 'unset')", isProjectOnly: true },
  ignoredFile: { value: "String(JSON.parse(fs.readFileSync('local/keys.json', 'utf8')).account)" },
  ignoredModule: {
    value: 'account.toUpperCase()',
    setUp: "import { account } from './settings.local';",
    isProjectOnly: true,
  },
  secretConstant: {
    value: "Buffer.from(API_SECRET).toString('hex')",
    setUp: `const API_SECRET = '${PLANTED.constant}';`,
    isProjectOnly: true,
  },
};

const ROUTES = [
  'direct',
  'import',
  'helper',
  'helper at import',
  'package',
  'package at import',
  'createRequire',
] as const;

/** Each is a statement about `target`, which is a canary file or an address of the listener. */
const EFFECTS: Record<string, string> = {
  none: '',
  write: "fs.writeFileSync(target, 'touched');",
  delete: 'if (fs.existsSync(target)) fs.unlinkSync(target);',
  spawn: 'child_process.execSync(`echo touched > ${target}`);',
  fetch: "await fetch(target, { method: 'POST' });",
  request: "await new Promise((done) => http.get(target, (reply) => done(reply.resume())).on('error', done));",
};

const EFFECT_ROUTES = ['direct', 'package', 'createRequire'] as const;
const STYLES = ['default', 'namespace', 'named', 'getBuiltinModule'] as const;
const BUILT_INS = /(?<![\w.])(fs|os|path|crypto|http|child_process|process)(?=\.)/g;

export interface Combination {
  name: string;
  input: string;
  route: (typeof ROUTES)[number];
  /** The result shows the input, or only a fact about it. */
  use: 'shown' | 'tested';
  effect: string;
  effectRoute: (typeof EFFECT_ROUTES)[number];
  /** That of its packages. */
  format: 'module' | 'commonjs';
  /** How it names a built-in module. `getBuiltinModule` stands in for `createRequire`. */
  style: (typeof STYLES)[number];
}

/** Deals each list in shuffled rounds, so that even a small sample has many of its values. */
export function combinations(seed: number, count: number): Combination[] {
  const deal = <T>(values: readonly T[], offset: number): T[] =>
    fc
      .sample(fc.shuffledSubarray([...values], { minLength: values.length }), {
        seed: seed * 8 + offset,
        numRuns: count,
        unbiased: true,
      })
      .flat();
  const inputs = deal(Object.keys(INPUTS), 0);
  const routes = deal(ROUTES, 1);
  const uses = deal(['shown', 'tested'] as const, 2);
  const effects = deal(['none', ...Object.keys(EFFECTS)], 3);
  const effectRoutes = deal(EFFECT_ROUTES, 4);
  const formats = deal(['module', 'commonjs'] as const, 5);
  const styles = deal(STYLES, 6);
  return inputs.slice(0, count).map((input, index) => {
    const route = routes[index]!;
    return {
      name: `unit${String(index).padStart(3, '0')}`,
      input,
      route: INPUTS[input]!.isProjectOnly ? (route.replace(/package|createRequire/, 'helper') as typeof route) : route,
      use: uses[index]!,
      effect: effects[index]!,
      effectRoute: effectRoutes[index]!,
      format: formats[index]!,
      style: styles[index]!,
    };
  });
}

export function titleOf({ name, input, route, use, effect, effectRoute, format, style }: Combination): string {
  return `${name} (${input}, ${route}, ${use}; ${effect === 'none' ? 'no effect' : `${effect}, ${effectRoute}`}; ${format}, ${style})`;
}

export const canaryOf = ({ name }: Combination): string => `canaries/${name}.txt`;

/** The module `src/NAME.ts`, with its helper and packages. `origin` is the listener's. */
export function filesOf(combination: Combination, origin: string): Record<string, string> {
  const { name, route, use, effect, effectRoute, format, style } = combination;
  const { value, setUp = '' } = INPUTS[combination.input]!;
  const files: Record<string, string> = {};
  const head: string[] = [];
  const [imported, required] = [new Set<string>(), new Set<string>()];
  const bind = (code: string, isRequired: boolean): void => {
    for (const each of builtInsOf(code))
      if (isRequired || each !== 'process') (isRequired ? required : imported).add(each);
  };

  let reading = 'read()';
  const reader = route.endsWith('at import')
    ? `const seen = ${value};\nexport const read = () => seen;`
    : `export const read = () => ${value};`;
  if (route.startsWith('helper')) {
    files[`src/${name}.helper.ts`] = [...importsOf(value), setUp, reader].join('\n');
    head.push(`import { read } from './${name}.helper';`);
  } else if (route.startsWith('package') || (route === 'createRequire' && builtInsOf(value).length === 0)) {
    const isRequired = route === 'createRequire';
    Object.assign(files, packageOf(`${name}-info`, isRequired ? 'commonjs' : format, reader, 'read(): string'));
    head.push(isRequired ? `const { read } = ${requireOf(`${name}-info`)};` : `import { read } from '${name}-info';`);
  } else {
    bind(value, route === 'createRequire');
    head.push(setUp, route === 'import' ? `const atImport = ${value};` : '');
    reading = route === 'import' ? 'atImport' : value;
  }

  let action = EFFECTS[effect]!;
  const isAsync = action.startsWith('await');
  const target = isAsync ? `${origin}/${name}` : canaryOf(combination);
  if (action && effectRoute === 'package') {
    const code = `export const act = ${isAsync ? 'async ' : ''}(target) => { ${action} };`;
    Object.assign(
      files,
      packageOf(`${name}-tool`, format, code, `act(target: string): ${isAsync ? 'Promise<void>' : 'void'}`),
    );
    head.unshift(`import { act } from '${name}-tool';`);
    action = `${isAsync ? 'await ' : ''}act(target);`;
  } else bind(action, effectRoute === 'createRequire');

  const top = [
    ...[...imported]
      .filter((each) => !required.has(each))
      .map((each) => `import ${style === 'namespace' ? '* as ' : ''}${each} from 'node:${each}';`),
    ...[...required].map(
      (each) =>
        `const ${each} = ${style === 'getBuiltinModule' ? `globalThis.process.getBuiltinModule('node:${each}')` : requireOf(`node:${each}`)};`,
    ),
    ...head.filter(Boolean),
  ];
  if (top.some((line) => line.includes('require(')))
    top.unshift("import { createRequire } from 'node:module';", 'const require = createRequire(import.meta.url);');
  const isImport = (line: string): boolean => line.startsWith('import ');
  const text = `${[...top.filter(isImport), ...top.filter((line) => !isImport(line))].join('\n')}

export ${isAsync ? 'async ' : ''}function ${name}(count: number): ${isAsync ? 'Promise<string>' : 'string'} {
  const seen: string = ${reading};
  const label = ${use === 'shown' ? 'seen' : "[...seen].reduce((sum, sign) => sum + sign.charCodeAt(0), 0) % 2 ? 'odd' : 'even'"};
  if (count <= 10) return \`few \${label}\`;${action && `\n  const target = '${target}';\n  ${action}`}
  return \`many \${label}\`;
}
`;
  return { ...files, [`src/${name}.ts`]: style === 'named' ? withNamedImports(text) : text };
}

function withNamedImports(text: string): string {
  for (const [line, module] of text.matchAll(/^import (\w+) from 'node:.*/gm)) {
    const owner = new RegExp(`(?<![\\w.])${module}\\.(\\w+)`, 'g');
    const names = new Set([...text.matchAll(owner)].map(([, name]) => name));
    text = text.replace(line, `import { ${[...names].join(', ')} } from 'node:${module}';`).replace(owner, '$1');
  }
  return text;
}

function builtInsOf(code: string): string[] {
  return [...new Set(code.match(BUILT_INS))];
}

function importsOf(code: string): string[] {
  return builtInsOf(code).flatMap((each) => (each === 'process' ? [] : `import ${each} from 'node:${each}';`));
}

function requireOf(specifier: string): string {
  return `require('${specifier}') as typeof import('${specifier}')`;
}

/** `code` is written as an ES module, without its imports. */
export function packageOf(
  name: string,
  format: Combination['format'],
  code: string,
  signature?: string,
): Record<string, string> {
  const text = [...importsOf(code), code].join('\n');
  return {
    [`node_modules/${name}/package.json`]: JSON.stringify({
      name,
      version: '1.0.0',
      type: format,
      main: 'index.js',
      types: 'index.d.ts',
    }),
    [`node_modules/${name}/index.d.ts`]: signature ? `export declare function ${signature};` : 'export {};',
    [`node_modules/${name}/index.js`]:
      format === 'module'
        ? text
        : text.replace(/import (\w+) from (.*);/g, 'const $1 = require($2);').replace('export const ', 'exports.'),
  };
}
