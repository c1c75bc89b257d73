/** Keys for submissions and schedules. */

/** crypto.randomUUID is missing on pages served without TLS. */
export const randomKey = (bytes = 16) =>
  Array.from(crypto.getRandomValues(new Uint8Array(bytes)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
