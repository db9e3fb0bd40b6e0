const CALENDARS =
  'gregory buddhist ethiopic ethioaa coptic hebrew indian islamic-civil islamic-tbla islamic-umalqura japanese persian roc'.split(
    ' ',
  );
const OF_ONE =
  'startOfMonth endOfMonth startOfYear endOfYear toCalendarDate toCalendarDateTime getMinimumDayInMonth'.split(' ');
const OF_LOCALE = 'startOfWeek endOfWeek getDayOfWeek getWeeksInMonth isWeekend isWeekday'.split(' ');
const OF_TWO = 'isSameDay isSameMonth isSameYear isEqualDay isEqualMonth isEqualYear minDate maxDate'.split(' ');

export default function witness(lib, { see, between, pick }) {
  const fields = () => [between(1900, 2060), between(1, 12), between(1, 31)];
  const time = () => [between(0, 23), between(0, 59), between(0, 59), pick([0, 250])];
  const zone = () => pick(['UTC', 'America/New_York', 'Asia/Tokyo']);
  const makers = [
    () => new lib.CalendarDate(...fields()),
    () => new lib.CalendarDateTime(...fields(), ...time()),
    () => lib.toZoned(new lib.CalendarDateTime(...fields(), ...time()), zone()),
    () => lib.toCalendar(new lib.CalendarDate(...fields()), lib.createCalendar(pick(CALENDARS))),
  ];
  const date = () => pick(makers)();
  const duration = () => ({
    [pick(['years', 'months', 'weeks', 'days', 'hours', 'minutes', 'seconds'])]: between(-40, 40),
  });
  for (let round = 0; round < 150; round++) {
    see(makers[3]);
    see(() => date()[pick(['add', 'subtract'])](duration()).toString());
    see(() => date().set({ [pick(['year', 'month', 'day', 'hour'])]: between(1, 35) }));
    see(() => date().cycle(pick(['era', 'year', 'month', 'day']), between(-15, 15), { round: pick([true, false]) }));
    see(() =>
      new lib.Time(...time())
        .cycle(pick(['hour', 'minute']), between(-15, 15), { hourCycle: pick([12, 24]) })
        .add(duration())
        .toString(),
    );
    see(() => Math.sign(date().compare(date())));
    see(() => date().toDate(zone()));
    see(() => lib[pick(OF_ONE)](date()));
    see(() => lib[pick(OF_LOCALE)](date(), pick(['en-US', 'fr-FR', 'he-IL'])));
    see(() => ((first) => lib[pick(OF_TWO)](first, first.add({ days: pick([0, 1, 40]) })))(date()));
    ['parseDate', 'parseDateTime', 'parseZonedDateTime'].forEach((name, index) =>
      see(() => lib[name](makers[index]().toString())),
    );
    see(() => lib.parseAbsolute(makers[2]().toAbsoluteString(), zone()));
    see(() => lib.parseDuration(pick(['P1Y2M3D', '-PT4H5M', 'P2W', 'PT1.5S', 'P'])));
  }
}
