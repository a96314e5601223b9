export const solution = 16;
