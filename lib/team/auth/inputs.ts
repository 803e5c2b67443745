import { z } from "zod";
import { PASSWORD_LENGTH } from "./policy";
import { ROLES } from "./roles";

export const emailInput = z
  .string("The email address is missing.")
  .trim()
  .toLowerCase()
  .max(254, "The email address is over the limit of 254 characters.")
  .pipe(z.email("That is not an email address. It should look like name@example.com."));

export const newPasswordInput = z
  .string("The password is missing.")
  .min(PASSWORD_LENGTH.min, `The password needs at least ${PASSWORD_LENGTH.min} characters.`)
  .max(PASSWORD_LENGTH.max, `The password is over the limit of ${PASSWORD_LENGTH.max} characters.`);

export const roleInput = z.enum(ROLES, "The role must be viewer, auditor, approver or admin.");
