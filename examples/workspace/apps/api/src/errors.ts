export class NotFoundError extends Error {
  constructor(what: string, id: string) {
    super(`${what} ${id} was not found`);
  }
}

export class ConflictError extends Error {}

export class PaymentError extends Error {}
