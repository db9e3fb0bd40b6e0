/**
 * Time zones that together show a dependence on the local one. Far east and far west swapped sides of the date line in
 * the past, so both today's dates and historic ones meet both extremes.
 */
export const ZONES = {
  farEast: 'Pacific/Kiritimati',
  farWest: 'Pacific/Pago_Pago',
  /** Half-hour offsets, with daylight saving in opposite seasons. */
  north: 'America/St_Johns',
  south: 'Australia/Lord_Howe',
} as const;

/** One zone for each whole offset, from UTC+14 to UTC-12. */
export const HOURLY_ZONES = Array.from({ length: 27 }, (_, at) => `Etc/GMT${at < 14 ? '' : '+'}${at - 14}`);
