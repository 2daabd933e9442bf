import type { Client } from "@colyseus/core";

/** The join option in which a public address travels to its seat, with its limits. It replaces any that such a client sends. */
export const ADDRESS_TERMS = "tickstate:address";

export interface AddressTerms {
  address: string;
  /** In an hour. */
  maxGuests: number;
  maxRooms: number;
  /** Names the process that counts this client's seat. */
  counter: string;
}

export const termsByClient = new WeakMap<Client, AddressTerms>();
