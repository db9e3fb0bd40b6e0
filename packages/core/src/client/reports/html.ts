import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { placeOf, type Digest, type Section } from './digest.ts';
import { mutationJsonOf } from './mutation-json.ts';

export const HTML_START = '<!doctype html>\n<!-- testwright report -->';

/** The page loads nothing, so it is safe to open and works offline. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:";

const STYLE = `
body { margin: 0; font: 15px/1.5 system-ui, sans-serif; color: CanvasText; background: Canvas }
header, main { max-width: 64rem; margin: 0 auto; padding: 1rem 1.5rem 0 }
h1 { margin: 0 0 .25rem; font-size: 1.5rem }
p { margin: 0 }
details { margin-top: .5rem }
summary { cursor: pointer; font-weight: 600 }
ul { max-height: 24rem; margin: .5rem 0; overflow: auto }
pre { margin: .25rem 0 .5rem; white-space: pre-wrap }
del, ins { text-decoration: none }
del { color: light-dark(#b91c1c, #fca5a5) }
ins { color: light-dark(#15803d, #86efac) }`;

const SCRIPT = `
const app = document.querySelector('mutation-test-report-app');
app.addEventListener('theme-changed', () => {
  document.documentElement.style.colorScheme = app.theme;
  document.body.style.background = app.themeBackgroundColor;
});
app.report = JSON.parse(document.getElementById('report').textContent);`;

/** One self-contained page: the findings, then the source with every mutant in its place. */
export function htmlOf(digest: Digest): string {
  const { command, summary, sections, files } = digest;
  return `${HTML_START}
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>Testwright ${command}</title>
<style>${STYLE}</style>
<header>
<h1>Testwright ${command}</h1>
${summary.map((line) => `<p>${escaped(line)}</p>`).join('\n')}
${sections.map(sectionOf).join('')}
</header>
${files.length > 0 ? viewerOf(digest) : ''}
</html>
`;
}

function viewerOf(digest: Digest): string {
  const library = createRequire(import.meta.url).resolve('mutation-testing-elements/mutation-test-elements.js');
  // As a data URL, since the library's text holds sequences that HTML treats specially within a script.
  return `<main><mutation-test-report-app title-postfix="Testwright"></mutation-test-report-app></main>
<script type="application/json" id="report">${mutationJsonOf(digest).replaceAll('<', '\\u003c')}</script>
<script src="data:text/javascript;charset=utf-8;base64,${readFileSync(library, 'base64')}"></script>
<script>${SCRIPT}</script>`;
}

function sectionOf({ title, level, findings }: Section): string {
  if (findings.length === 0) return '';
  const items = findings.map((finding) => {
    const detail = finding.detail ? `<pre>${finding.detail.map(detailLine).join('\n')}</pre>` : '';
    return `<li><code>${escaped(placeOf(finding))}</code> ${escaped(finding.message)}${detail}</li>`;
  });
  const heading = `<summary>${escaped(title)} (${findings.length})</summary>`;
  return `<details${level === 'error' ? ' open' : ''}>${heading}<ul>${items.join('\n')}</ul></details>\n`;
}

function detailLine(line: string): string {
  const tag = { '-': 'del', '+': 'ins' }[line.charAt(0)];
  return tag ? `<${tag}>${escaped(line)}</${tag}>` : escaped(line);
}

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
