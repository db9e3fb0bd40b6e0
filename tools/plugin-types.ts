// A user's Vite config imports the plugin, so its types meet every TypeScript version and tsconfig. As built, they
// import zod's, which need TypeScript 5 and `esModuleInterop`.
import { writeFileSync } from 'node:fs';
import { Project, ts } from 'ts-morph';

/** Rewrites the plugin's declaration file with its options spelled out, so that it imports nothing. */
export function inlinePluginTypes(path: string): void {
  const compilerOptions = { strict: true, module: ts.ModuleKind.NodeNext, types: [] };
  const file = new Project({ compilerOptions }).addSourceFileAtPath(path);
  const options = file.getTypeAliasOrThrow('PluginOptions');
  const members = options
    .getType()
    .getProperties()
    .map((key) => {
      const type = key.getTypeAtLocation(options).getText(undefined, ts.TypeFormatFlags.NoTruncation);
      return `  ${key.getName()}?: ${type};`;
    });
  const kept = [file.getInterfaceOrThrow('TestwrightPlugin'), file.getFunctionOrThrow('testwright')];
  const lines = [
    ...options.getJsDocs().map((doc) => doc.getText()),
    'interface PluginOptions {',
    ...members,
    '}',
    ...kept.map((node) => node.getText(true)),
    'export { type PluginOptions, type TestwrightPlugin, testwright };',
  ];
  writeFileSync(path, `${lines.join('\n')}\n`);
}
