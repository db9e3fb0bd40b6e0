// The clock, random numbers and the default locale, as the language itself gives them.
import crypto from 'node:crypto';
import { CLOCK, LOCALE, RANDOM, SECURE_RANDOM, ZONE } from '../../../shared/outside-inputs.ts';
import { runtime } from '../probe.ts';
import { read } from './reader.ts';

type Method = (this: unknown, ...args: unknown[]) => unknown;

/** The constructor that no watch stands in front of. */
export const RealDate: DateConstructor = Date;

/** The methods of a date that work in local time. */
export const ZONED_METHOD = /^([gs]et(?!UTC|Time$)|to(Locale|Date|Time|String))/;
const SECURE_DRAWS = ['randomUUID', 'randomBytes', 'randomInt', 'getRandomValues'];
/** Each method that takes a locale, and the position of that argument. */
const LOCALISED: [object, string, number][] = [
  [String.prototype, 'localeCompare', 1],
  [String.prototype, 'toLocaleLowerCase', 0],
  [String.prototype, 'toLocaleUpperCase', 0],
  [Number.prototype, 'toLocaleString', 0],
  [BigInt.prototype, 'toLocaleString', 0],
  [Date.prototype, 'toLocaleString', 0],
  [Date.prototype, 'toLocaleDateString', 0],
  [Date.prototype, 'toLocaleTimeString', 0],
];

export function watchGlobals(clockShiftMs: number): void {
  watchClock(clockShiftMs);
  watchLocale();
  watchZone();
  const { random } = Math;
  Math.random = () => read(RANDOM, random());
  for (const owner of [crypto, crypto.webcrypto])
    for (const name of SECURE_DRAWS.filter((each) => each in owner)) {
      const draw = Reflect.get(owner, name) as Method;
      const value = new Proxy(draw, { apply: (_, __, args) => read(SECURE_RANDOM, Reflect.apply(draw, owner, args)) });
      Reflect.defineProperty(owner, name, { value, writable: true, configurable: true });
    }
}

function watchClock(shiftMs: number): void {
  const realNow = Date.now;
  const now = (): number => read(CLOCK, realNow() + shiftMs);
  Date.now = now;
  const WatchedDate: DateConstructor = new Proxy(Date, {
    construct: (target, args, newTarget) =>
      Reflect.construct(
        target,
        args.length > 0 ? args : [target.now()],
        newTarget === WatchedDate ? target : newTarget,
      ),
    apply: (target) => String(new target(target.now())),
  });
  globalThis.Date = Date.prototype.constructor = WatchedDate;

  // Given no date, a formatter reads the system's clock by itself.
  const { prototype } = Intl.DateTimeFormat;
  const formatOf = Object.getOwnPropertyDescriptor(prototype, 'format')!.get!;
  Object.defineProperty(prototype, 'format', {
    get(this: Intl.DateTimeFormat) {
      const format = formatOf.call(this) as (date: unknown) => string;
      return (date: unknown = now()) => format(date);
    },
  });
  const { formatToParts } = prototype;
  prototype.formatToParts = function (date = now()) {
    return formatToParts.call(this, date);
  };
}

function watchZone(): void {
  const methods = Date.prototype as unknown as Record<string, Method>;
  for (const name of Object.getOwnPropertyNames(methods).filter((each) => ZONED_METHOD.test(each))) {
    const method = methods[name]!;
    // A proxy would cost more than the call.
    methods[name] = function (...args) {
      if (runtime.isLoading) read(ZONE, undefined);
      return method.apply(this, args);
    };
  }
}

function watchLocale(): void {
  for (const [owner, name, position] of LOCALISED) {
    const methods = owner as Record<string, Method>;
    methods[name] = new Proxy(methods[name]!, {
      apply: (method, self, args) => Reflect.apply(method, self, withLocale(args, position)),
    });
  }
  const services = Intl as unknown as Record<string, Method>;
  for (const name of Object.getOwnPropertyNames(Intl).filter((each) => 'supportedLocalesOf' in Object(services[each])))
    services[name] = new Proxy(services[name]!, {
      apply: (service, self, args) => Reflect.apply(service, self, withLocale(args, 0)),
      construct: (service, args, newTarget) => Reflect.construct(service, withLocale(args, 0), newTarget) as object,
    });
}

function withLocale(args: unknown[], position: number): unknown[] {
  const given = args[position];
  if (given !== undefined && given !== 'default' && !(Array.isArray(given) && given.length === 0)) return args;
  const locale = read<unknown>(LOCALE, given);
  return locale === given ? args : Object.assign([...args], { [position]: locale });
}
