import { Project } from 'ts-morph';
import { expect, test } from 'vitest';
import { isService } from './services.ts';

test('a class is a service if the one that it extends is', () => {
  const project = new Project({ useInMemoryFileSystem: true });
  const file = project.createSourceFile(
    'a.ts',
    `class Store<T> { async find(): Promise<T[]> { return []; } }
    class Users extends Store<string> {}
    class Point { x = 0; }
    class Pixel extends Point {}`,
  );
  const checker = project.getTypeChecker().compilerObject;
  const services = file.getClasses().filter((each) => isService(checker, each.getType().compilerType));
  expect(services.map((each) => each.getName())).toEqual(['Store', 'Users']);
});
