export { numbersFor, stringsFor } from '../../worker/search/samples/by-name.ts';
export { numberMeaningOf as isTellingNumberName, stringMeaningOf as isTellingStringName } from '../name-meanings.ts';
