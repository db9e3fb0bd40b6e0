export { BUILTINS } from '../../worker/search/samples/builtins.ts';
