import { TestwrightError } from '@testwright/core/client';

const PAGE_LENGTH = 12_000;

/** Keeps each tool's last result, so that a later page costs no work and belongs to the same run. */
export class Pages {
  readonly #byTool = new Map<string, string[]>();

  /** Gives the first page. */
  keep(tool: string, lines: string[]): string {
    const pages = [''];
    for (const line of lines.map((each) => each.slice(0, PAGE_LENGTH)))
      if (pages.at(-1) !== '' && pages.at(-1)!.length + line.length > PAGE_LENGTH) pages.push(`${line}\n`);
      else pages[pages.length - 1] += `${line}\n`;
    this.#byTool.set(tool, pages);
    return this.read(tool, 1);
  }

  read(tool: string, page: number): string {
    const pages = this.#byTool.get(tool) ?? [];
    const text = pages[page - 1]?.trim();
    if (text === undefined)
      throw new TestwrightError(
        'BAD_USAGE',
        `The last result of ${tool} has no page ${page}. Call it without a page first.`,
      );
    return page < pages.length
      ? `${text}\n\nPage ${page} of ${pages.length}. For more, call ${tool} with page ${page + 1}.`
      : text;
  }
}
