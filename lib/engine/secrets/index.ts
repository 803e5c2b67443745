// Finds and masks secrets in commands and text, and seals what must be stored whole.
export { maskCommand } from "./command/mask";
export { findSecrets } from "./find";
export { maskText, maskTextSteps } from "./mask";
export { seal, unseal } from "./seal";
export { MASK, replaceSpans } from "./spans";
export { MaskingStream } from "./stream";
export { maskUntrusted } from "./untrusted";
