export const VERIFY = 2;
export const REVIEW = 3;
