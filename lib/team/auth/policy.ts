export const PASSWORD_LENGTH = { min: 10, max: 128 };

/** From one address. */
export const SIGN_INS_A_MINUTE = 30;

/** Set by Belay's own server from the socket, so that a caller cannot choose it. */
export const CLIENT_ADDRESS_HEADER = "x-belay-client";

/** The page that was asked for, to which a person returns after signing in. */
export const PATH_HEADER = "x-belay-path";

/** A provider does not say when someone leaves, so their keys stop this long after their last sign-in. */
export const SSO_KEY_DAYS = 7;
