// What bundled libraries get for `node:process`.
module.exports = process;
