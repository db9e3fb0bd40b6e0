import { InvalidArgumentError, type Command } from 'commander';

export interface CommonFlags {
  json?: boolean;
  verbose?: boolean;
}

/** A command that works on some or all of the project's source files. */
export function projectCommand(program: Command, name: string, description: string): Command {
  return withCommonFlags(program.command(name))
    .description(description)
    .argument('[paths...]', 'source files or folders (default: the whole project)');
}

export function withCommonFlags(command: Command): Command {
  return command.option('--json', 'print the report alone, as JSON').option('--verbose', 'show every detail');
}

export function wholeNumber(text: string): number {
  if (!/^-?\d{1,15}$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

export function seconds(text: string): number {
  const value = Number(text);
  if (!(value > 0 && value <= 1_000_000)) throw new InvalidArgumentError('Give a number of seconds above 0.');
  return value;
}
