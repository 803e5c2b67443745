// markdown-it's table of HTML entities takes 4 ms to unpack, and few rule files hold an entity.
/** @param {string} text */
exports.decodeHTMLStrict = (text) =>
  require("../../node_modules/entities/dist/decode.js").decodeHTMLStrict(text);
